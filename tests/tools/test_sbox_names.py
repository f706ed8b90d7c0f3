"""Calls as s&box's own server takes them. The arguments are those of its Scene.cs, SceneFiles.cs and AssetSystem.cs."""

import json

import pytest

from scenewright import InvalidArgument, NotFound, ToolError
from tests.engines.sbox.workshop import workshop
from tests.projects import opened, unity_project
from tests.projects import sbox_guid as guid

BOX = "models/dev/box.vmdl"
QUARTER_TURN = "0,0,0.7071068,0.7071068"
MODEL = b'<!-- kv3 -->\n{ rootNode = { children = [ { _class = "RenderMeshFile" filename = "models/chair.obj" } ] } }'
SOUND = b'{\r\n  "Volume": "1.00",\r\n  "Pitch": "1",\r\n  "Sounds": [],\r\n  "__version": 1\r\n}'


def thing(number, name, *components, **keys):
    own = {"__guid": guid(number), "__version": 2, "Name": name, "Enabled": True}
    return own | {"Components": list(components), "Children": []} | keys


@pytest.fixture
def call(tmp_path):
    shelf = thing(1, "Shelf", Position="100,0,0", Rotation=QUARTER_TURN, Scale="2,2,2", Children=[thing(2, "Book")])
    seat = thing(5, "chair", {"__type": "Sandbox.ModelRenderer", "__guid": guid(6), "Model": "models/chair.vmdl"})
    files = {"Assets/models/chair.vmdl": MODEL, "Assets/models/chair.obj": b"v 0 0 0", "Assets/hum.sound": SOUND}
    workshop(tmp_path, [shelf, thing(3, "Lamp", Tags="lit")], chair=seat, **files)
    with opened(tmp_path) as call:
        yield call


def saved(root, path="main.scene"):
    return json.loads((root / "Assets" / path).read_bytes())


def numbers(text):
    return pytest.approx([float(each) for each in text.split(",")], abs=1e-3)


def test_a_spawned_model_is_placed_and_scaled_in_the_world(call, tmp_path):
    made = call("spawn_model", model=BOX, parent=guid(1), position="100,10,50", angles="0,90,0", scale="3", tint="#f00")
    child = saved(tmp_path)["GameObjects"][0]["Children"][1]
    assert made["id"] == child["__guid"]
    assert numbers(child["Position"]) == [5, 0, 25]
    assert numbers(child["Rotation"]) == [0, 0, 0, 1]
    assert (child["Name"], child["Scale"], child["Components"][0]["Tint"]) == ("box", "1.5,1.5,1.5", "1,0,0,1")


def test_spawning_many_is_all_or_nothing(call, tmp_path):
    before = saved(tmp_path)
    with pytest.raises(ToolError, match="nope"):
        call("spawn_models", items=[{"model": BOX}, {"model": "models/nope.vmdl"}])
    assert saved(tmp_path) == before
    assert call("spawn_models", items=[{"Model": BOX, "Position": ""}, {"model": "models/chair.vmdl"}])["count"] == 2
    call("undo")
    assert saved(tmp_path) == before


def test_set_game_object_changes_only_what_is_given(call):
    state = call("set_game_object", id=guid(2), name="Tome", enabled=False, parent="root", position="", angles="")
    assert (state["name"], state["enabled"], state["parent"]) == ("Tome", False, None)
    assert numbers(",".join(state[key] for key in ("position", "angles", "scale"))) == [100, 0, 0, 0, 90, 0, 2, 2, 2]


def test_components_by_the_engines_arguments(call, tmp_path):
    added = call("add_component", id=guid(3), type="PointLight", properties={"Radius": 512})
    assert call("set_component", id=added["id"], properties={"LightColor": "1,0.8,0.6,1"})["applied"] == ["LightColor"]
    call("set_component", id=guid(3), type="PointLight", properties={"Shadows": False})
    values = call("get_game_object", id=guid(3), includeComponentProperties=True)["components"][0]["properties"]
    assert (values["Radius"], values["LightColor"], values["Shadows"]) == (512, "1,0.8,0.6,1", False)
    assert call("find_game_objects", name="lam", component="light", tag="lit")["totalMatches"] == 1
    assert call("get_component_type", name="PointLight")["type"] == "PointLight"
    assert call("set_selection", ids=[added["id"]])["gameObjects"][0]["id"] == guid(3)
    with pytest.raises(InvalidArgument, match="Keep one"):
        call("remove_component", id=guid(3), type="PointLight", componentType="Bloom")
    call("remove_component", id=added["id"], type="")
    assert saved(tmp_path)["GameObjects"][1]["Components"] == []


def test_create_game_object_takes_a_prefab_angles_and_a_comma_list(call, tmp_path):
    call("create_game_object", prefab="chair.prefab", angles="0,90,0", components="Rigidbody, BoxCollider")
    made = call("get_game_object", target="chair")
    assert saved(tmp_path)["GameObjects"][2]["__Prefab"] == "chair.prefab"
    assert [each["type"] for each in made["components"]] == ["ModelRenderer", "Rigidbody", "BoxCollider"]
    assert numbers(made["transform"]["angles"]) == [0, 90, 0]


def test_max_depth_counts_from_one_and_zero_is_all(call):
    assert ["Book #" in str(call("scene_tree", maxDepth=depth)) for depth in (0, 1, 2)] == [True, False, True]


def test_the_console_takes_the_engines_levels(call):
    call.editor.console.log("debug", "faint", "test")
    assert [call("read_console", minimumLevel=level, filter="faint")["total"] for level in ("Trace", "Warn")] == [1, 0]


def test_the_editor_camera_is_kept_for_each_scene_and_is_what_the_screenshot_sees(call):
    made = call("spawn_model", model=BOX, position="0,500,0")
    call("set_editor_camera", position="0,300,0", angles="0,-90,0")
    assert call("set_editor_camera", angles="0,90,0")["position"] == "0,300,0"
    call("editor_camera_screenshot", width=32, height=32)
    assert call("pick", x=16, y=16)["id"] == made["id"]
    call("switch_scene", scene="chair.prefab")
    assert call("get_editor_camera")["position"] != "0,300,0"


def test_assets_are_followed_both_ways(call):
    def paths(tool, **arguments):
        return [each["path"].removeprefix("Assets/") for each in call(tool, **arguments)["assets"]]

    assert paths("asset_dependencies", path="chair.prefab", deep=True, type="obj") == ["models/chair.obj"]
    upwards = paths("asset_dependencies", path="models/chair.obj", relation="Dependants", deep=True)
    assert upwards == ["chair.prefab", "models/chair.vmdl"]
    assert paths("asset_find_by_file", file="CHAIR.obj") == ["models/chair.vmdl"]
    assert paths("asset_search", query="chair", projectOnly=True, unreferencedOnly=True) == ["chair.prefab"]
    assert call("asset_files", path="models/chair.vmdl")["inputFiles"] == ["Assets/models/chair.obj"]
    games = {each["extension"]: each["isGameResource"] for each in call("asset_types")["types"]}
    assert (games["sound"], games["vmdl"]) == (True, False)


def test_a_whole_document_is_written_back_with_only_its_change(call, tmp_path):
    text = call("asset_read", path="hum.sound", json=True)["json"]
    call("asset_write", path="hum.sound", json=json.dumps(json.loads(text) | {"Pitch": "0.8 1.2"}))
    assert (tmp_path / "Assets/hum.sound").read_bytes() == SOUND.replace(b'"1"', b'"0.8 1.2"')
    before = (tmp_path / "Assets/chair.prefab").read_bytes()
    text = call("asset_read", path="chair.prefab")["json"]
    call("asset_write", path="chair.prefab", json=text.replace('"chair"', '"stool"'))
    assert (tmp_path / "Assets/chair.prefab").read_bytes() == before.replace(b'"chair"', b'"stool"')


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("hum.sound", '{"Volume": "loud"}', "loud"),
        ("hum.sound", '{"path": "hum.sound", "properties": {}}', "no property 'path'"),
        ("hum.sound", '{"Volume": ', "not valid JSON"),
        ("chair.prefab", "{}", "no RootObject"),
        ("chair.prefab", '{"RootObject": {"Children": 3}}', "cannot be read"),
        ("models/chair.vmdl", "{}", "no scene, prefab or JSON resource"),
    ],
)
def test_a_document_that_the_engine_would_not_read_is_refused(call, tmp_path, path, text, said):
    before = (tmp_path / "Assets" / path).read_bytes()
    with pytest.raises((InvalidArgument, NotFound), match=said):
        call("asset_write", path=path, json=text)
    assert (tmp_path / "Assets" / path).read_bytes() == before


def test_create_asset_makes_a_prefab_empty_or_from_json(call, tmp_path):
    call("create_asset", type="prefab", path="props/empty.prefab")
    call("create_asset", type="prefab", path="props/full", json={"RootObject": thing(9, "full")})
    assert saved(tmp_path, "props/empty.prefab")["RootObject"]["Name"] == "empty"
    assert saved(tmp_path, "props/full.prefab") == {"RootObject": thing(9, "full")}


def test_these_tools_are_found_by_name_and_crowd_no_other_search(call):
    def found(query):
        return call("search_tools", query=query, limit=100)["tools"]

    assert [found(query)[0]["name"] for query in ("spawn_model", "set game object")] == [
        "spawn_model",
        "set_game_object",
    ]
    assert "sbox_names" not in {each["toolset"] for each in found("spawn a model and take a screenshot")}


def test_neither_engine_is_offered_what_only_the_other_has(call, tmp_path_factory):
    def offered(call):
        tools = call.editor.tools.all()
        return {name for tool in tools for name in (tool.name, *tool.input_schema["properties"])}

    with opened(unity_project(tmp_path_factory.mktemp("unity") / "game")) as unity:
        theirs = offered(unity)
    only_unitys = {"create_prefab_variant", "instanceID", "parentInstanceID", "layer", "layerFilter", "clip"}
    assert only_unitys <= theirs - offered(call)
    assert {"spawn_model", "json", "includeUi"} <= offered(call) - theirs
    with pytest.raises(InvalidArgument, match="Unknown argument 'instanceID'"):
        call("get_game_object", instanceID=5)
    assert call("get_game_object", id=guid(1), instanceID=None)["name"] == "Shelf"
