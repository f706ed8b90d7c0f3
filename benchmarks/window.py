"""The page in Chromium on scenes of 1,000 and 100,000 objects, and what it costs an agent."""

import itertools
import math
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks._harness import Figure, ratio, seconds_of
from tests.clients import server_process
from tests.pictures import add_material, renderer
from tests.projects import UNITY, unity_object, unity_project, unity_scene
from tests.window.driving import agent, chromium_tab

_ROUNDS = 7
_GROUP = 10
_SHOWS = "([selector, text]) => [...document.querySelectorAll(selector)].some(each => each.textContent === text)"


def _write_scene(root: Path, objects: int) -> None:
    """A grid of groups, each with nine cubes."""
    ids, cube = range(1000, 1000 + objects * 10, _GROUP * 10), renderer("Cube", add_material(root, 1, shader=46))
    side, texts = math.isqrt(len(ids)), []
    for number, id in enumerate(ids):
        children, place = [id + 10 * at for at in range(1, _GROUP)], (number % side * 8, 0, number // side * 8)
        texts.append(unity_object(id, f"Group {number}", children=children, position=place))
        texts += (
            unity_object(child, f"Part {number}.{at}", id, components=cube, position=(at % 3 * 2, 0, at // 3 * 2))
            for at, child in enumerate(children)
        )
    (root / UNITY.scene).write_text(unity_scene(texts, [id + 1 for id in ids]))


def _measure(folder: Path, tab: Page, objects: int) -> dict[str, float]:
    _write_scene(root := unity_project(folder), objects)
    groups, turns = objects // _GROUP, itertools.count(1)

    def shows(selector: str, text: str) -> None:
        tab.wait_for_function(_SHOWS, arg=[selector, text])

    def somewhere() -> int:
        return next(turns) * (groups * 37 // 100) % (groups - 30)

    def scroll() -> None:
        tab.evaluate("row => document.getElementById('tree').scrollTop = row * 24", at := somewhere())
        shows(".row .name", f"Group {at}")

    def select() -> None:
        tab.keyboard.press(key := ("Home", "End")[next(turns) % 2])
        shows(".object h3", "Group 0" if key == "Home" else f"Group {groups - 1}")

    def find() -> None:
        tab.fill("#tree-filter", name := f"Part {somewhere()}.3")
        shows(".row .name", name)

    def edit() -> None:
        agent(server, "rename_game_object", id=first, newName=f"Edited {next(turns)}")

    def follow() -> float:
        agent(server, "rename_game_object", id=first, newName=(name := f"Edited {next(turns)}"))
        return seconds_of(lambda: shows(".row .name", name))

    def median(action) -> float:
        return statistics.median(seconds_of(action) for _ in range(_ROUNDS))

    with server_process(root) as server:
        first = agent(server, "get_game_object", path="/Group 1")["id"]
        agent(server, "viewport_screenshot", maxObjects=10)  # Compiles the renderer, which is done once an install.
        timings = {"edit alone": median(edit)}
        timings["first rows"] = seconds_of(lambda: (tab.goto(server.url), shows(".row .name", "Group 0")))
        timings["first picture"] = timings["first rows"] + seconds_of(lambda: tab.wait_for_selector("#picture"))
        timings["follow an edit"] = statistics.median(follow() for _ in range(_ROUNDS))
        timings["edit watched"] = median(edit)
        timings["scroll"] = median(scroll)
        tab.focus("#tree")
        timings["select"] = median(select)
        timings["first find"] = seconds_of(find)
        tab.wait_for_selector("#tree[aria-busy=false]")  # The first goes on reading names after it has found its own.
        timings["find"] = median(find)
        tab.goto("about:blank")
    return timings


def run(folder: Path) -> Iterator[Figure]:
    with chromium_tab(viewport={"width": 1440, "height": 900}, bypass_csp=True) as (tab, faults):
        tab.set_default_timeout(300_000)
        few, many = (_measure(folder / str(objects), tab, objects) for objects in (1_000, 100_000))
    if faults:
        sys.exit("\n".join(faults))
    for action in ("first rows", "first picture", "first find", "follow an edit"):
        yield ratio(f"{action}, 100,000 / 1,000", many[action], few[action])
    for action in ("scroll", "select", "find"):
        yield ratio(f"{action}, 100,000 / 1,000", many[action], few[action], at_most=3)
    yield ratio("an agent's edit of 100,000, page open / closed", many["edit watched"], many["edit alone"], at_most=3)
