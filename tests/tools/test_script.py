"""get_scripts and read_script over HTTP, as Unity MCP's manual spells them."""

import pytest

from tests.clients import served
from tests.projects import unity_project

PLAYER = """\
using UnityEngine;
using System.Collections.Generic;

namespace Game
{
    public class PlayerController : MonoBehaviour, IMover
    {
        [Tooltip("How fast"), Range(0, 10)] public float speed = 5;
        [SerializeField] List<Vector3> stops;
        int secret;

        public void Move(Vector3 to, bool run = true) {}
        public void Update() {}
        void Rest() {}
    }
}
"""
PATH = "Assets/Scripts/PlayerController.cs"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    root = unity_project(folder / "game")
    (folder / "Outside.cs").write_text("class Outside {}")
    (root / "Assets/Scripts").mkdir()
    (root / PATH).write_bytes(PLAYER.encode())
    (root / "Assets/Scripts/Tuning.cs").write_text("class Tuning : UnityEngine.ScriptableObject {} class Helper {}")
    (root / "Assets/Scripts/Long.cs").write_text("".join(f"// line {n} of a very long file\n" for n in range(20_000)))
    with served(root, allow_edits=False) as server:
        yield server


def result(server, tool, **arguments):
    return server.rpc(f"unity/{tool}", arguments)["result"]


def test_get_scripts_lists_behaviours_and_scriptable_objects_in_pages(server):
    listed = result(server, "getScripts", offset=1, limit=5)
    assert [(each["name"], each["isScriptableObject"]) for each in listed["scripts"]] == [
        ("PlayerController", False),
        ("Tuning", True),
    ]
    assert (listed["totalCount"], listed["hasMore"]) == (3, False)


@pytest.mark.parametrize("filter", [{"nameFilter": "player"}, {"namespaceFilter": "GAM"}])
def test_get_scripts_describes_fields_and_methods(server, filter):
    (script,) = result(server, "getScripts", **filter)["scripts"]
    assert [script[key] for key in ("path", "fullName", "baseType")] == [PATH, "Game.PlayerController", "MonoBehaviour"]
    speed, stops = script["fields"]
    assert speed == {
        "name": "speed",
        "type": "float",
        "fullType": "float",
        "isPublic": True,
        "hasSerializeField": False,
        "hideInInspector": False,
        "tooltip": "How fast",
        "range": {"min": 0, "max": 10},
    }
    assert (stops["type"], stops["isPublic"], stops["hasSerializeField"]) == ("List<Vector3>", False, True)
    (move,) = script["methods"]
    assert (move["name"], move["returnType"]) == ("Move", "void")
    assert move["parameters"][1] == {"name": "run", "type": "bool", "isOptional": True, "defaultValue": True}


def test_read_script_gives_the_source_and_its_structure(server):
    read = result(server, "readScript", scriptPath=PATH)
    assert (read["content"], read["size"], read["fullName"]) == (PLAYER, len(PLAYER), "Game.PlayerController")
    assert read["structure"] == {
        "usings": ["UnityEngine", "System.Collections.Generic"],
        "namespace": "Game",
        "classes": [
            {
                "name": "PlayerController",
                "modifier": "public",
                "keyword": "class",
                "baseTypes": "MonoBehaviour, IMover",
                "line": 6,
            }
        ],
        "methodSignatures": ["void Move()", "void Update()", "void Rest()"],
        "serializedFields": ["public float speed", "List<Vector3> stops"],
    }


def test_a_long_script_is_read_in_parts(server):
    read = result(server, "readScript", scriptPath="Assets/Scripts/Long.cs", offset=19_998, limit=1)
    assert (read["content"], read["hasMore"]) == ("// line 19998 of a very long file\n", True)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("Assets/PlayerController.cs", PATH),
        ("ProjectSettings/ProjectVersion.txt", "Script not found"),
        ("Assets/../../Outside.cs", "outside"),
    ],
)
def test_read_script_reads_only_the_projects_scripts(server, path, message):
    assert message in server.rpc("unity/readScript", {"scriptPath": path})["error"]["message"]


@pytest.mark.parametrize(
    ("query", "tool"),
    [("list the monobehaviours in the project", "get_scripts"), ("show the source code of a class", "read_script")],
)
def test_a_search_finds_the_tools(server, query, tool):
    assert tool in [each["name"] for each in result(server, "searchTools", query=query, limit=3)["tools"]]
