"""Claude Code, Codex and Gemini CLI themselves, against a scripted model. They run on request: see CONTRIBUTING.md."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from scenewright.cli.demo import SAMPLE
from tests.clients import run_command
from tests.projects import opened
from tests.real_clients.model import our_tools, scripted_model, walk

PROGRAMS = os.environ.get("SCENEWRIGHT_CLIENTS")
pytestmark = pytest.mark.skipif(not PROGRAMS, reason="SCENEWRIGHT_CLIENTS does not name the folder of the clients")

CALLS = [
    ("call_tool", {"name": "create_game_object", "arguments": {"name": "Laterne é", "position": "1,2,3"}}),
    ("call_tool", {"name": "viewport_screenshot", "arguments": {"width": 320, "height": 200}}),
]


def claude_code(address, _home, _root):
    variables = {
        "ANTHROPIC_BASE_URL": address,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    variables["ENABLE_TOOL_SEARCH"] = "false"  # Or it sends a schema only once the model has searched for the tool.
    return ["claude", "-p", "Go.", "--allowedTools", "mcp__scenewright"], variables


def codex(address, home, root):
    (home / ".codex").mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text(
        f'model = "scripted"\nmodel_provider = "scripted"\n[model_providers.scripted]\nname = "scripted"\n'
        f'base_url = "{address}/v1"\n[projects.{json.dumps(str(root), ensure_ascii=False)}]\ntrust_level = "trusted"\n',
        encoding="utf-8",
    )
    approval = 'mcp_servers.scenewright.default_tools_approval_mode="approve"'
    return ["codex", "exec", "--skip-git-repo-check", "-c", approval, "Go."], {}


def gemini(address, home, _root):
    (home / ".gemini").mkdir(exist_ok=True)
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    variables = {"GOOGLE_GEMINI_BASE_URL": address, "GEMINI_API_KEY": "none", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return ["gemini", "--yolo", "--model", "gemini-2.5-flash", "-p", "Go."], variables


def pictures(request):
    for each in walk(request):
        data = each.get("image_url") or (
            each.get("media_type", each.get("mimeType", "")).startswith("image/") and each["data"]
        )
        if isinstance(data, str):
            yield Image.open(io.BytesIO(base64.b64decode(data.rpartition(",")[2])))


@pytest.mark.parametrize("all_tools", ["off", "on"])
@pytest.mark.parametrize("client", [claude_code, codex, gemini])
def test_it_starts_scenewright_from_what_connect_wrote_edits_and_gets_a_picture(client, all_tools, tmp_path):
    root, home = shutil.copytree(SAMPLE, tmp_path / "my game é"), tmp_path / "home"
    home.mkdir()
    name = client.__name__.replace("_", "-")
    empty = {"HOME": str(home), "PATH": os.pathsep.join((PROGRAMS, str(Path(shutil.which("node")).parent), os.defpath))}
    for words in (
        ["connect", name, "--write", "--skill"],
        ["config", "allow-edits", "on"],
        ["config", "all-tools", all_tools],
    ):
        assert run_command(*words, cwd=root, env=empty).returncode == 0
    with scripted_model(CALLS) as (address, requests):
        command, variables = client(address, home, root)
        # Whatever else it asks for goes to the scripted server too, which refuses it.
        variables |= {"HTTPS_PROXY": address, "HTTP_PROXY": address, "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            command,
            cwd=root,
            env=empty | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
    assert (done.returncode, len(requests)) == (0, len(CALLS) + 1), done.stdout + done.stderr
    offered = our_tools(requests[0])
    assert {"search_tools", "call_tools"} <= offered.keys()
    if all_tools == "on":
        with opened(root) as call:
            every = {tool.name for tool in call.editor.tools.all() if not tool.declared.by_name}
        assert offered.keys() >= every
    assert "Laterne \\xE9" in (root / "Assets/Scenes/Depot.unity").read_text()
    assert [each.size for each in pictures(requests[-1])] == [(320, 200)]
    assert re.search(r"- scenewright|<name>scenewright<", json.dumps(requests[0])), "The skill is not listed."
