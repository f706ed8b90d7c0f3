"""The catalogue that is generated from the engine's source, and the types that save themselves."""

import json

import pytest

from scenewright import InvalidArgument, NotFound
from scenewright.engines.sbox import catalogue
from tests.engines.sbox.workshop import workshop
from tests.projects import opened, sbox_guid, sbox_object


@pytest.fixture
def call(tmp_path):
    workshop(tmp_path, [sbox_object(1, "Thing")])
    with opened(tmp_path) as call:
        call.root = tmp_path
        yield call


def saved(call, type, **properties):
    call("add_component", target="Thing", componentType=type, properties=properties)
    return json.loads((call.root / "Assets/main.scene").read_bytes())["GameObjects"][0]["Components"][-1]


def frame(x, y):
    return {"x": x, "y": y, "in": 0, "out": 0, "mode": "Linear"}


def test_every_component_of_the_menu_can_be_added_and_read(call):
    names = catalogue.built_in_names()
    assert len(names) > 100
    for name in names:
        made = call("create_game_object", name=name, components=[name])
        added = next(each for each in made["components"] if name.endswith(each["type"]))
        assert call("get_component", id=added["id"])["fields"].keys() <= catalogue.built_in(name).fields.keys()


def test_a_component_from_the_source_has_its_defaults_and_checks_its_values(call):
    hurt = saved(call, "TriggerHurt", Damage=25)
    assert (hurt["__type"], hurt["Damage"], hurt["Rate"]) == ("Sandbox.TriggerHurt", 25, 1)
    with pytest.raises(InvalidArgument, match="Expected a number"):
        saved(call, "TriggerHurt", Damage="much")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([[1, 0], [0, 1]], [frame(0, 1), frame(1, 0)]),
        (
            [[0, 8], [0.5, 2], [2, 0]],
            {"rangex": "0,2", "rangey": "0,8", "frames": [frame(0, 1), frame(0.25, 0.25), frame(1, 0)]},
        ),
        (4, {"rangey": "0,4", "frames": [frame(0.5, 1)]}),
        ([{"x": 0.5, "y": 1, "mode": "flat"}], [frame(0.5, 1) | {"mode": "Flat"}]),
    ],
)
def test_a_curve_takes_points_a_number_or_frames(call, given, expected):
    assert saved(call, "LineRenderer", Width=given)["Width"] == expected


def test_a_curves_ranges_and_frames_can_be_set_alone(call):
    width = saved(call, "LineRenderer", **{"Width": 4, "Width.frames[0].y": 0.5, "Width.rangey": "0,1"})["Width"]
    assert width == [frame(0.5, 0.5)]


def test_a_gradient_takes_colours_and_keeps_its_keys_in_order(call):
    keys = [{"t": 0, "c": "1,0,0,1"}, {"t": 1, "c": "0,0,1,1"}]
    expected = {"blend": "Linear", "color": keys, "alpha": []}
    assert saved(call, "LineRenderer", Color=["red", "#0000ff"])["Color"] == expected
    assert saved(call, "TrailRenderer", Color={"color": keys[::-1]})["Color"] == expected


@pytest.mark.parametrize(
    ("type", "properties"),
    [
        ("LineRenderer", {"Width": "thick"}),
        ("LineRenderer", {"Width": []}),
        ("LineRenderer", {"Width": [{"x": 0, "mode": "Wavy"}]}),
        ("LineRenderer", {"Width": {"keys": []}}),
        ("LineRenderer", {"Color": {"color": [{"t": 2, "c": "red"}]}}),
        ("FixedJoint", {"LocalFrame1": {"Position": "up"}}),
    ],
)
def test_a_value_that_the_engine_would_misread_is_refused(call, type, properties):
    with pytest.raises((InvalidArgument, NotFound)):
        saved(call, type, **properties)


def test_a_transform_that_is_given_in_part_is_otherwise_the_identity(call):
    frame = saved(call, "FixedJoint", LocalFrame1={"Position": [1, 2, 3]})["LocalFrame1"]
    assert frame == {"Position": "1,2,3", "Scale": "1,1,1", "Rotation": "0,0,0,1"}


def test_part_of_a_struct_keeps_the_other_defaults_or_is_refused_if_they_are_not_known(call):
    texturing = saved(call, "TrailRenderer", Texturing={"Scroll": 1})["Texturing"]
    assert [texturing[key] for key in ("WorldSpace", "UnitsPerTexture", "Scale", "Scroll")] == [True, 10, 1, 1]
    with pytest.raises(InvalidArgument, match="Give all of its members"):
        saved(call, "VolumetricFogVolume", Bounds={"Mins": "0,0,0"})


def test_a_reference_is_taken_as_it_is_saved(call):
    link = {"_type": "gameobject", "go": sbox_guid(1)}
    assert saved(call, "HingeJoint", Body=link)["Body"] == link


def test_a_second_rule_for_two_tags_is_refused(call):
    (call.root / "ProjectSettings").mkdir()
    (call.root / "ProjectSettings/Collision.config").write_text('{"Pairs": [{"a": "x", "b": "y", "r": "Ignore"}]}')
    with pytest.raises(InvalidArgument, match="two rules for x and y"):
        call("edit_list", section="collision", property="Pairs", operation="append", values=[{"a": "y", "b": "x"}])


def test_a_games_class_that_only_its_files_show_comes_before_the_engines_of_that_name(tmp_path):
    door = {"__type": "Door", "__guid": sbox_guid(3), "Hinges": 2}
    workshop(tmp_path, [sbox_object(1, "Thing"), sbox_object(2, "Gate") | {"Components": [door]}])
    with opened(tmp_path) as call:
        call.root = tmp_path
        assert saved(call, "Door")["__type"] == "Door"
        assert saved(call, "Sandbox.Mapping.Door")["__type"] == "Sandbox.Mapping.Door"


def test_a_built_in_resource_is_typed(call):
    call("create_asset", path="blood", type="DecalDefinition", properties={"Width": "32"})
    assert json.loads((call.root / "Assets/blood.decal").read_bytes())["Width"] == 32


def test_setting_physics_makes_the_file_that_the_editor_would(call):
    call("set_project_setting", section="physics", property="SubSteps", value=4)
    made = json.loads((call.root / "ProjectSettings/Physics.config").read_bytes())
    values = {"UseFixedUpdate": True, "SubSteps": 4, "FixedUpdateFrequency": 50, "MaxFixedUpdates": 2}
    marks = {"__guid": made["__guid"], "__schema": "configdata", "__type": "PhysicsSettings", "__version": 1}
    assert list(made.items()) == [*values.items(), *marks.items()]
