"""Eight clients of three servers edit one scene, while another program rewrites other files."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import yaml

from tests.clients import server_process
from tests.projects import UNITY, contents, opened, unity_project
from tests.stress.damage import SCALE

CLIENTS, EDITS_EACH, LISTS = 8, 50 * SCALE, 25


def test_no_edit_is_lost_and_none_is_doubled(tmp_path):
    root = unity_project(tmp_path)
    with opened(root) as call:
        for number in range(LISTS):
            call("create_game_object", name=f"List {number}", components=[{"type": "Patrol"}])
    others = {root / path: contents(root)[path] for path in (UNITY.prefab, UNITY.other_scene, f"{UNITY.material}.meta")}
    done, rewrites = threading.Event(), []

    def rewrite():
        """In place, so that a server may find a file empty. The scene holds an instance of the prefab."""
        while not done.wait(0.05):
            rewrites.append(len(rewrites))
            for path, content in others.items():
                path.write_bytes(content + b"\n" * (len(rewrites) % 3))

    def edit(client):
        steps = []
        for number in range(EDITS_EACH):
            where = {"target": f"List {number % LISTS}", "componentType": "Patrol", "property": "words"}
            reply = servers[client % 3].rpc(
                "unity/edit_list", {**where, "operation": "append", "values": [f"edit {client} {number}"]}
            )
            assert "error" not in reply, reply
            steps.append(reply["result"]["step"])
        return steps

    with ExitStack() as stack, ThreadPoolExecutor(CLIENTS + 1) as pool:
        servers = [stack.enter_context(server_process(root)) for _ in range(3)]
        rewriter = pool.submit(rewrite)
        try:
            steps = [step for made in pool.map(edit, range(CLIENTS)) for step in made]
        finally:
            done.set()
        rewriter.result()
        assert servers[0].rpc("unity/get_history")["result"]["total"] == min(1_000, LISTS + CLIENTS * EDITS_EACH)

    assert sorted(steps) == list(range(LISTS + 1, LISTS + 1 + CLIENTS * EDITS_EACH))
    bodies = re.split(r"(?m)^--- .*\n", (root / UNITY.scene).read_text())[1:]
    lists = [yaml.load(body, yaml.CBaseLoader).get("MonoBehaviour", {}).get("words", []) for body in bodies]
    wanted = [f"edit {client} {number}" for client in range(CLIENTS) for number in range(EDITS_EACH)]
    assert sorted(word for words in lists for word in words) == sorted([*wanted, "halt"])
    assert all(path.read_bytes() == content + b"\n" * (len(rewrites) % 3) for path, content in others.items())
