"""Components of packages whose sources are not on disk."""

import json

import pytest

from scenewright import InvalidArgument
from tests.projects import UNITY, opened, unity_project


def project_with(folder, packages):
    root = unity_project(folder)
    (root / "Packages").mkdir()
    (root / "Packages/manifest.json").write_text(json.dumps({"dependencies": packages}))
    return root


def test_one_is_saved_with_only_the_fields_that_were_set(tmp_path):
    root = project_with(tmp_path, {"com.unity.render-pipelines.universal": "14.0.11"})
    with opened(root) as call:
        assert call("get_component_type", type="Volume")["addable"]
        assert "valueType" in call("add_component", name="Camera", componentType="Volume")["warnings"][0]
        where = {"name": "Camera", "componentType": "Volume"}
        call("set_component_property", **where, propertyName="weight", value=0.5, valueType="float")
    script = "guid: 172515602e62fb746b5d573b38a5fe58, type: 3}"
    assert f"{script}\n  m_Name: \n  m_EditorClassIdentifier: \n  weight: 0.5\n---" in (root / UNITY.scene).read_text()


def test_a_script_that_requires_one_brings_it(tmp_path):
    root = project_with(tmp_path, {"com.unity.inputsystem": "1.7.0"})
    (root / "Assets/Hero.cs").write_text(
        "using UnityEngine; using UnityEngine.InputSystem;\n"
        "[RequireComponent(typeof(PlayerInput))] public class Hero : MonoBehaviour {}"
    )
    with opened(root) as call:
        call("add_component", name="Camera", componentType="Hero")
        components = call("get_game_object", name="Camera")["components"]
    assert [each["type"] for each in components] == ["Transform", "PlayerInput", "Hero"]


@pytest.mark.parametrize(("type", "reason"), [("PlayerInput", "com.unity.inputsystem"), ("CinemachineCamera", "2.9.7")])
def test_one_that_the_project_lacks_is_refused(tmp_path, type, reason):
    root = project_with(tmp_path, {"com.unity.cinemachine": "2.9.7"})
    with opened(root) as call, pytest.raises(InvalidArgument, match=reason):
        call("add_component", name="Camera", componentType=type)
