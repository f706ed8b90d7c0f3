import re
import shutil
from itertools import combinations
from math import dist
from pathlib import Path

import jsonschema
import pytest

from tests.projects import contents, sbox_project, unity_project
from tests.toolbox import toolbox

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(params=[unity_project, sbox_project])
def box(tmp_path, request):
    with toolbox(tmp_path, request.param) as made:
        shutil.copytree(REPOSITORY / "examples", made.root / "McpTools")
        assert made.load_errors() == []
        yield made


def test_a_car_is_found_given_a_route_and_read_back(box):
    (car,) = box.call("find_cars", query="PLAY")["cars"]
    stops = [{"position": f"{n},0,0", "wait": n} for n in range(3)]
    assert box.call("set_patrol", car=car["id"], waypoints=stops) == "Player now patrols 3 stops."
    info = box.call("get_car", car=car["id"])
    jsonschema.validate(info, box.tool("get_car").output_schema)
    assert (info["speed"], info["stops"]) == (2.5, 3)
    assert "find_cars" in str(box.failure("get_car", car="Door"))


def test_props_are_scattered_apart_inside_the_box_as_one_undo_step(box):
    before = contents(box.root)
    arguments = {"prop": "Door", "center": "100,0,0", "size": "20,0,20", "count": 8, "spacing": 3}
    group = box.call("scatter_props", **arguments)["group"]
    editor = box.editor
    places = editor.main_thread(lambda: [tuple(copy.position) for copy in editor.scene.find(group["id"]).children])
    assert len(places) == 8
    assert all(90 <= x <= 110 and abs(y) < 1e-3 and -10 <= z <= 10 for x, y, z in places)
    assert min(dist(a, b) for a, b in combinations(places, 2)) > 2.999
    box.call("undo")
    assert "lower spacing" in str(box.failure("scatter_props", **arguments | {"spacing": 30}))
    assert contents(box.root) == before


def test_the_audit_finds_namesakes_and_leftover_names(box):
    box.call("create_game_object", name="Cube (2)")
    audit = box.call("audit_names")
    jsonschema.validate(audit, box.tool("audit_names").output_schema)
    assert [(finding["object"]["name"], finding["fault"]) for finding in audit["findings"]] == [
        ("Crate", "NAMESAKE"),
        ("Crate", "NAMESAKE"),
        ("Cube (2)", "DEFAULT"),
        ("Cube (2)", "COPY"),
    ]
    assert box.call("audit_names", ignore=["namesake"])["total"] == 2


def test_the_manuals_first_tool_works_as_printed(box):
    page = (REPOSITORY / "docs" / "writing-tools.md").read_text("utf-8")
    (box.root / "McpTools" / "door_tools.py").write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0], "utf-8")
    assert box.call("lock_doors")["locked"][0]["path"] == "/Level/Door"


def test_the_readmes_tool_raises_a_door(tmp_path):
    (source,) = re.findall(r"```python\n(.*?)```", (REPOSITORY / "README.md").read_text("utf-8"), re.S)
    with toolbox(tmp_path, unity_project) as box:
        box.write(source)
        box.call("create_game_object", name="Gate", position="1,1,1")
        box.call("raise_door", door="Gate")
        assert box.call("get_game_object", name="Gate")["transform"]["position"] == {"x": 1, "y": 3, "z": 1}
