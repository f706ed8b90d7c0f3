"""What becomes of each kind of collider, body and rule."""

import pytest
from pytest import approx

from tests.corpus import copy_of
from tests.projects import opened


def omitted(result):
    return {path: each["reason"] for each in result["notSimulated"] for path in each["paths"]}


def test_a_trigger_tells_when_a_body_enters_and_leaves_and_stops_nothing(lab):
    lab.add("Zone", (0, 0), lab.box((4, 4, 4), isTrigger=True))
    lab.add("Ball", (0, 7.5), lab.ball(), lab.rigid())
    lab.call("play_start")
    result = lab.call("play_step", seconds=3)
    assert [(each["type"], each["phase"], each["a"], each["b"]) for each in result["contacts"]] == [
        ("trigger", "enter", "/Ball", "/Zone"),
        ("trigger", "exit", "/Ball", "/Zone"),
    ]
    times = [(2 * drop / lab.gravity) ** 0.5 for drop in (5, 10)]
    assert [each["time"] for each in result["contacts"]] == approx(times, abs=0.045)
    assert "/Zone is a trigger" in result["fellOut"][0]["likelyCause"]


def test_the_projects_collision_rules_let_one_crate_through_and_are_named_as_the_cause(lab):
    lab.floor()
    lab.add("Ghost", (0, 1), lab.box(), lab.rigid())
    lab.add("Crate", (3, 1), lab.box(), lab.rigid())
    lab.keep_apart("Ghost", "Floor")
    lab.call("play_start")
    (fallen,) = lab.call("play_step", seconds=3)["fellOut"]
    assert fallen["path"] == "/Ghost"
    assert "water and ui" in fallen["likelyCause"].lower()


def test_an_sbox_tag_whose_rule_is_trigger_reports_and_lets_through_also_from_a_parent(sbox):
    sbox.add("Lake", (0, 0))
    sbox.set("Lake", "GameObject", "tags", "water")
    sbox.add("Surface", (0, 0), sbox.box((9, 1, 9)), parent="Lake")
    sbox.add("Ball", (0, 2), sbox.ball(), sbox.rigid())
    sbox.call("play_start")
    contacts = sbox.call("play_step", seconds=1)["contacts"]
    assert [(each["type"], each["phase"]) for each in contacts] == [("trigger", "enter"), ("trigger", "exit")]


def test_a_colliders_excluded_layers_win_over_the_matrix(unity):
    unity.floor(m_ExcludeLayers=1)
    unity.add("Crate", (0, 1), unity.box(), unity.rigid())
    unity.call("play_start")
    assert "Exclude Layers" in unity.call("play_step", seconds=3)["fellOut"][0]["likelyCause"]


def test_childrens_colliders_make_one_body_that_reads_show_moving_with_it(lab):
    lab.floor()
    lab.add("Table", (0, 5), lab.rigid())
    for name, x in (("Left", -1), ("Right", 1)):
        lab.add(name, (0, 0), lab.box(), parent="Table")
        lab.call("set_transform", target=name, position=lab.vector(x, -1), local=True)
    assert lab.call("play_start")["bodies"]["dynamic"] == 1
    assert lab.step(3, "Table")[0][1] == approx(1.5, abs=0.01)
    assert lab.where("Right") == approx([1, 0.5, 0], abs=0.05)


def test_a_kinematic_body_stays_and_carries(lab):
    lab.add("Shelf", (0, 3), lab.box((4, 1, 4)), lab.rigid(**lab.kinematic))
    lab.add("Crate", (0, 5), lab.box(), lab.rigid())
    lab.call("play_start")
    assert lab.step(2, "Crate")[0][1] == approx(4, abs=0.01)
    assert lab.where("Shelf") == approx([0, 3, 0])


def test_a_frozen_axis_does_not_move(lab):
    frozen = {"constraints": "FreezePositionY"} if lab.metre == 1 else {"Locking": {"Z": True}}
    lab.add("Ball", (0, 3), lab.ball(), lab.rigid(**frozen))
    lab.call("play_start")
    lab.call("apply_force", target="Ball", force=lab.vector(1, 1), mode="velocityChange")
    assert lab.step(1, "Ball")[0] == approx([1, 3, 0], abs=0.01)


@pytest.mark.parametrize("kind", ["unity", "flat"])
def test_a_fixed_joint_holds_a_body_out_from_another(request, kind):
    lab = request.getfixturevalue(kind)
    lab.add("Post", (0, 3), lab.box(), lab.rigid(**lab.kinematic))
    lab.add("Sign", (1, 3), lab.box(), lab.rigid(), {"type": lab.fixed, "properties": {lab.connected: "Post"}})
    lab.call("play_start")
    assert lab.step(2, "Sign")[0] == approx([1, 3, 0], abs=0.02)


def test_a_hinges_motor_turns_at_its_speed(unity):
    motor = {"axis": [0, 1, 0], "useMotor": True, "motor": {"targetVelocity": 90, "force": 100}}
    unity.add("Fan", (0, 0), unity.box(), unity.rigid(), {"type": "HingeJoint", "properties": motor})
    unity.call("play_start")
    assert unity.call("play_step", seconds=1)["objects"][0]["rotation"]["y"] == approx(90, abs=2)


def test_capsules_hulls_meshes_and_character_controllers_collide(unity):
    unity.call("create_game_object", name="Ground", primitive="plane")
    unity.add("Pill", (-3, 3), {"type": "CapsuleCollider", "properties": {"height": 2}}, unity.rigid(constraints=112))
    hull = {"type": "MeshCollider", "properties": {"m_Mesh": "builtin:Cube", "convex": True}}
    unity.add("Hull", (3, 1), hull, unity.rigid())
    unity.add("Hero", (0, 1), {"type": "CharacterController"})
    unity.add("Hat", (0, 3), unity.ball(0.25), unity.rigid(constraints=112))
    assert "Only scripts move it" in omitted(unity.call("play_start"))["/Hero"]
    heights = {each["path"]: each["position"]["y"] for each in unity.call("play_step", seconds=2)["objects"]}
    assert heights == approx({"/Pill": 1, "/Hull": 0.5, "/Hat": 2.25}, abs=0.01)


def test_what_cannot_be_simulated_is_named_and_the_rest_plays(unity):
    unity.floor()
    unity.add("Concave", (0, 1), {"type": "MeshCollider", "properties": {"m_Mesh": "builtin:Cube"}}, unity.rigid())
    unity.add("Point", (2, 1), unity.box((0, 0, 0)), unity.rigid())
    unity.add("Dot", (4, 1), unity.ball(0), unity.rigid())
    unity.add("Far", (1e30, 1), unity.box(), unity.rigid())
    unity.add("Empty", (6, 1), {"type": "MeshCollider"})
    unity.add("Spring", (8, 1), unity.box(), unity.rigid(), {"type": "SpringJoint"}, {"type": "Patrol"})
    unity.add("Mirrored", (10, 1), unity.box(), unity.rigid(), scale=[-1, -1, 1])
    started = unity.call("play_start")
    assert set(omitted(started)) == {"/Concave", "/Point", "/Dot", "/Far", "/Empty", "/Spring"}
    assert started["scriptsNotRun"] == ["Patrol"]
    assert "scripts do not run" in started["note"]
    assert "not the engine's" in started["note"]
    fallen = {each["path"]: each["likelyCause"] for each in unity.call("play_step", seconds=3)["fellOut"]}
    assert set(fallen) == {"/Concave", "/Point", "/Dot"}
    assert "convex" in fallen["/Concave"]
    assert "no size" in fallen["/Point"]
    assert unity.where("Mirrored")[1] == approx(0.5, abs=0.01)


def test_a_2d_body_falls_through_a_3d_floor_and_the_report_says_why(flat):
    flat.add("Floor", (0, 0), {"type": "BoxCollider"})
    flat.add("Crate", (0, 3), flat.box(), flat.rigid())
    flat.call("play_start")
    assert "2D and 3D" in flat.call("play_step", seconds=3)["fellOut"][0]["likelyCause"]


def test_2d_polygons_may_be_concave_and_edges_and_capsules_collide(flat):
    cup = [[-2, 0], [2, 0], [2, 3], [1, 3], [1, 1], [-1, 1], [-1, 3], [-2, 3]]
    flat.add("Cup", (0, 0), {"type": "PolygonCollider2D", "properties": {"m_Points": {"m_Paths": [cup]}}})
    flat.add("Ball", (0, 5), flat.ball(), flat.rigid())
    flat.add("Line", (10, 2), {"type": "EdgeCollider2D", "properties": {"m_Points": [[-3, 0], [0, 0], [3, 0]]}})
    pill = {"type": "CapsuleCollider2D", "properties": {"size": [1, 2]}}
    flat.add("Pill", (10, 4), pill, flat.rigid(constraints="FreezeRotation"), rotation=[0, 180, 0])
    flat.call("play_start")
    ball, pill = flat.call("play_step", seconds=3, watch=["Ball", "Pill"])["objects"]
    assert (ball["position"]["y"], pill["position"]["y"], pill["rotation"]["y"]) == approx((1.5, 3, 180), abs=0.01)


def test_a_one_way_platform_is_jumped_through_and_landed_on(flat):
    flat.add("Ledge", (0, 2), flat.box((4, 0.2, 1), usedByEffector=True), {"type": "PlatformEffector2D"})
    flat.add("Hero", (0, 0), flat.box(), flat.rigid())
    flat.call("play_start")
    flat.call("apply_force", target="Hero", force=[0, 9, 0], mode="impulse")
    assert flat.step(3, "Hero")[0][1] == approx(2.6, abs=0.01)


def test_a_1_by_1_box_that_tiles_is_a_long_floor(flat):
    sprite = {"type": "SpriteRenderer", "properties": {"drawMode": "Tiled", "size": [20, 1]}}
    tiling = {"oldSize": [1, 1], "pivot": [0.5, 0.5]}
    flat.add("Floor", (0, 0), sprite, flat.box(autoTiling=True, m_SpriteTilingProperty=tiling))
    flat.add("Crate", (9, 2), flat.box(), flat.rigid())
    flat.call("play_start")
    assert flat.step(2, "Crate")[0][1] == approx(1, abs=0.01)


def test_a_box_slides_along_a_composite_tilemap_without_catching_on_seams(tmp_path):
    root = copy_of("2d-techdemos", tmp_path)
    tile = next(root.rglob("TempleCarved_3.asset")).relative_to(root).as_posix()
    with opened(root) as call:
        call("create_scene", path="Assets/Tiles.unity", empty=True)
        call("open_scene", path="Assets/Tiles.unity")
        call("asset_write", path=tile, properties={"m_ColliderType": "Grid"})
        call("create_game_object", name="Grid", components=[{"type": "Grid"}])
        parts = [
            {"type": "TilemapCollider2D"},
            {"type": "Rigidbody2D", "properties": {"bodyType": "Static"}},
            {"type": "CompositeCollider2D"},
        ]
        call("create_game_object", name="Map", parent="Grid", components=parts)
        call("set_tiles", target="Map", origin=[0, -1], rows=["#" * 30] * 2, legend={"#": tile})
        box = [{"type": "BoxCollider2D"}, {"type": "Rigidbody2D", "properties": {"constraints": "FreezeRotation"}}]
        call("create_game_object", name="Box", position=[1, 0.6, 0], components=box)
        call("play_start")
        call("play_step", seconds=1)
        call("apply_force", target="Box", force=[10, 0, 0], mode="impulse")
        position = call("play_step", seconds=4)["objects"][0]["position"]
    assert (position["x"] - 1, position["y"]) == approx((10**2 / (2 * 0.4 * 9.81), 0.5), rel=0.02)
