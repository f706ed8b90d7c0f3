"""Whole jobs, each in one call that one undo takes back, with a result short enough to read."""

import json

import pytest

from tests.projects import SBOX, UNITY, contents, opened, sbox_project, unity_project

READABLE = 5_000


def one_step(root, call, calls, check):
    before = contents(root)
    result = call("call_tools", calls=calls)
    assert len(json.dumps(result)) < READABLE
    check()
    call("undo")
    assert contents(root) == before


def test_a_pause_menu_with_two_wired_buttons(tmp_path):
    root = unity_project(tmp_path)
    script = root / "Assets/Patrol.cs"
    script.write_text(script.read_text().replace("public float speed;", "public float speed; public void Quit() {}"))
    column = {"kind": "vertical_layout", "parent": "$menu.id", "size": [160, 80], "properties": {"spacing": 20}}
    calls = [
        {"name": "create_ui", "arguments": {"kind": "panel", "name": "Pause"}, "as": "menu"},
        {"name": "create_ui", "arguments": column, "as": "column"},
        {
            "name": "create_ui",
            "arguments": {"kind": "button", "parent": "$column.id"},
            "each": [{"name": name, "text": name} for name in ("Resume", "Quit")],
        },
        {
            "name": "add_listener",
            "each": [
                {"target": "Resume", "receiver": "$menu.id", "method": "SetActive", "argument": False},
                {"target": "Quit", "receiver": "Player", "method": "Quit"},
            ],
        },
    ]

    def check():
        for name, y, method in (("Resume", 550, "SetActive"), ("Quit", 500, "Quit")):
            assert call("get_game_object", target=name)["rect"] == {"x": 880, "y": y, "width": 160, "height": 30}
            assert f"'{method}'" in str(call("get_component", target=name, componentType="Button", property="onClick"))

    with opened(root) as call:
        one_step(root, call, calls, check)


def test_an_arena_of_17_by_17_from_a_prefab_in_sbox(tmp_path):
    root = sbox_project(tmp_path)
    places = [f"{x * 50},{y * 50},0" for x in range(17) for y in range(17)]
    calls = [
        {"name": "create_game_object", "arguments": {"name": "Arena"}, "as": "arena"},
        {
            "name": "instantiate_prefab",
            "arguments": {"prefabPath": SBOX.prefab, "parent": "$arena.id"},
            "each": [{"position": place} for place in places],
        },
    ]

    def check():
        tiles = json.loads((root / SBOX.scene).read_text())["GameObjects"][-1]["Children"]
        changes = [
            {each["Property"]: each["Value"] for each in tile["__PrefabInstancePatch"]["PropertyOverrides"]}
            for tile in tiles
        ]
        assert [each.get("Position", "0,0,0") for each in changes] == places

    with opened(root) as call:
        one_step(root, call, calls, check)


@pytest.mark.parametrize(
    ("project", "paths", "kinds", "property"),
    [
        (unity_project, UNITY, ["Light"] * 3, "color"),
        (sbox_project, SBOX, ["PointLight", "SpotLight", "DirectionalLight"], "LightColor"),
    ],
)
def test_tinting_every_light(tmp_path, project, paths, kinds, property):
    root = project(tmp_path)
    tint = {"componentType": "Light", "propertyName": property, "value": "1,0.5,0,1"}
    calls = [{"name": "set_component_property", "arguments": tint, "where": {"componentFilter": "Light"}}]

    def check():
        read = {"name": "get_component", "arguments": {"componentType": "Light", "property": property}}
        lights = call("call_tools", calls=[read | {"where": {"componentFilter": "Light"}}])["results"][0]["results"]
        colors = [next(iter(light["fields"].values()))["value"] for light in lights]
        assert len(colors) == 31
        assert all(color == "1,0.5,0,1" or [color[part] for part in "rgba"] == [1, 0.5, 0, 1] for color in colors)

    with opened(root) as call:
        call("add_component", target="Bulb", componentType=kinds[0], scene=paths.prefab)
        lamps = [{"components": [{"type": kind}]} for kind in kinds * 10]
        call("call_tools", calls=[{"name": "create_game_object", "each": lamps}])
        one_step(root, call, calls, check)
