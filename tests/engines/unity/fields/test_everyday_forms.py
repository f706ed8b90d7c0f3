"""Names and short forms from the scripting API, and what must follow a write for Unity to use it."""

import json

import pytest

from scenewright import InvalidArgument
from tests.pictures import png
from tests.projects import opened, unity_project


@pytest.fixture
def call(tmp_path):
    root = unity_project(tmp_path)
    (root / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 6000.0.28f1\n")
    (root / "Packages").mkdir(exist_ok=True)
    packages = {"cinemachine": "3.1.2", "ugui": "2.0.0", "render-pipelines.universal": "17.0.3"}
    packages |= dict.fromkeys(("modules.video", "modules.animation", "modules.vehicles", "modules.cloth"), "1.0.0")
    manifest = {"dependencies": {f"com.unity.{name}": version for name, version in packages.items()}}
    (root / "Packages/manifest.json").write_text(json.dumps(manifest))
    with opened(root) as call:
        yield call


def value_after(call, type, properties, property):
    call("add_component", target="Camera", componentType=type, properties=properties)
    [field] = call("get_component", target="Camera", componentType=type, property=property)["fields"].values()
    return field["value"]


def test_a_parent_constraint_has_offsets_for_each_source(call):
    sources = {"sources": [{"sourceTransform": "Player"}, {"sourceTransform": "Door"}]}
    assert value_after(call, "ParentConstraint", sources, "rotationOffsets") == [{"x": 0, "y": 0, "z": 0}] * 2


def test_a_video_players_url_becomes_its_source(call):
    assert value_after(call, "VideoPlayer", {"url": "movie.mp4"}, "source")["name"] == "Url"


def test_a_cinemachine_camera_looks_at_what_it_is_given(call):
    assert value_after(call, "CinemachineCamera", {"LookAt": "Player"}, "Target.CustomLookAtTarget") is True


def test_a_lod_takes_its_height_and_renderers_as_the_api_has_them(call):
    call("add_component", target="Door", componentType="MeshRenderer")
    lods = {"lods": [{"screenRelativeTransitionHeight": 0.25, "renderers": ["Door"]}]}
    [lod] = value_after(call, "LODGroup", lods, "lods")
    assert (lod["screenRelativeHeight"], lod["renderers"][0]["renderer"]["type"]) == (0.25, "MeshRenderer")


def test_a_dropdown_takes_its_options_as_text(call):
    options = value_after(call, "Dropdown", {"options": ["Easy", "Hard"]}, "options")
    assert [each["m_Text"] for each in options] == ["Easy", "Hard"]


def test_a_particle_curve_takes_the_keys_of_an_animation_curve(call):
    curve = {"sizeOverLifetime.size": {"keys": [{"time": 0, "value": 1}, {"time": 1, "value": 0}]}}
    assert [key["value"] for key in value_after(call, "ParticleSystem", curve, "sizeOverLifetime.size")["curve"]] == [
        1,
        0,
    ]


def test_a_wheel_without_a_body_is_said_to_need_one(call):
    assert "Rigidbody" in call("add_component", target="Camera", componentType="WheelCollider")["warnings"][0]
    assert "warnings" not in call("add_component", target="Player", componentType="WheelCollider")


def test_a_script_that_has_moved_to_one_of_the_projects_packages_is_not_missing(call):
    call("create_asset", path="Assets/Look", type="VolumeProfile")
    call("create_asset", path="Assets/Look.asset#Probes", type="ProbeVolumesOptions")
    assert call("validate_project", kind="missing-script")["total"] == 0


def test_a_number_of_which_unity_takes_only_a_few_values_is_checked(call, tmp_path):
    (tmp_path / "Assets/a.png").write_bytes(png([[(0, 0, 0, 255)]]))
    call("import_asset", paths=["Assets/a.png"])
    with pytest.raises(InvalidArgument, match="only 32, 64"):
        call("asset_write", path="Assets/a.png", properties={"Android.maxTextureSize": 500})
    call("asset_write", path="Assets/a.png", properties={"Android.maxTextureSize": 512})
