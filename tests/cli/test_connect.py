"""`scenewright connect`, with every folder of the user's pointed at a temporary one."""

import codecs
import json
import os
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from mcp import Client, StdioServerParameters

from scenewright import ToolError
from scenewright.cli.connect import NAMES
from scenewright.clients import CLIENTS
from tests.projects import sbox_project, unity_project

URL = "http://127.0.0.1:6400/mcp"
APP = {"win32": "AppData/Roaming", "darwin": "Library/Application Support", "linux": ".config"}
CLINE = "settings/cline_mcp_settings.json"
SHAPES = {
    "claude-code": ("game/.mcp.json", "mcpServers", {"type": "http", "url": URL}, "stdio"),
    "claude-desktop": (
        f"me/{APP[sys.platform]}/Claude/claude_desktop_config.json",
        "mcpServers",
        {"command": "npx", "args": ["-y", "mcp-remote", URL, "--allow-http"]},
        None,
    ),
    "cursor": ("game/.cursor/mcp.json", "mcpServers", {"url": URL}, None),
    "windsurf": ("me/.codeium/windsurf/mcp_config.json", "mcpServers", {"serverUrl": URL}, None),
    "devin": ("game/.devin/mcp_config.json", "mcpServers", {"url": URL}, None),
    "vscode": ("game/.vscode/mcp.json", "servers", {"type": "http", "url": URL}, "stdio"),
    "cline": (f"me/.cline/data/{CLINE}", "mcpServers", {"type": "streamableHttp", "url": URL, "timeout": 600}, "stdio"),
    "codex": ("game/.codex/config.toml", "mcp_servers", {"url": URL, "tool_timeout_sec": 600}, None),
    "gemini": ("game/.gemini/settings.json", "mcpServers", {"type": "http", "url": URL}, None),
}
HTTP = ("--write", "--transport", "http")


pytestmark = pytest.mark.usefixtures("home")


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def parsed(path):
    return (tomllib.loads if path.suffix == ".toml" else json.loads)(path.read_text("utf-8"))


def test_the_command_offers_every_client():
    assert list(NAMES) == list(CLIENTS) == list(SHAPES)


@pytest.mark.parametrize("name", SHAPES)
def test_each_client_gets_its_own_shape_in_its_own_file(run, root, tmp_path, name):
    place, key, http, stdio_type = SHAPES[name]
    file = tmp_path / place
    printed = run("connect", name, root / "Assets")
    assert not file.exists()
    run("connect", name, root / "Assets", "--write")
    assert file.read_text("utf-8") == printed
    entry = parsed(file)[key]["scenewright"]
    assert (entry.get("type"), entry["args"][-2:]) == (stdio_type, ["stdio", str(root)])
    assert "already" in run("connect", name, root, "--write")
    run("connect", name, root, *HTTP)
    assert parsed(file) == {key: {"scenewright": http}}
    assert not list(file.parent.glob("*.tmp"))


@pytest.mark.parametrize("platform", APP)
def test_application_data_lies_where_each_system_keeps_it(home, platform):
    assert CLIENTS["vscode"].user_path(platform) == home / APP[platform] / "Code/User/mcp.json"
    assert CLIENTS["devin"].user_path(platform).parents[1] == home / APP[platform.replace("darwin", "linux")]


def test_claude_desktop_from_the_store_gets_the_file_that_it_reads(home):
    def place():
        return CLIENTS["claude-desktop"].user_path("win32")

    classic = home / "AppData/Roaming/Claude/claude_desktop_config.json"
    packaged = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude" / classic.name
    assert place() == classic
    packaged.parents[3].mkdir(parents=True)
    assert place() == packaged
    assert saved(classic, "{}") == place()
    assert saved(packaged, "{}") == place()


def test_a_variable_moves_the_users_file_as_it_does_for_the_client(home, monkeypatch):
    for name, variable, below in [
        ("cline", "CLINE_DIR", f"data/{CLINE}"),
        ("cline", "CLINE_DATA_DIR", CLINE),
        ("cline", "CLINE_MCP_SETTINGS_PATH", ""),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ]:
        monkeypatch.setenv(variable, str(home / variable))
        assert CLIENTS[name].user_path() == home / variable / below


def test_the_skill_is_the_shell_guide_and_never_replaces_someones_own(run, root, home):
    run("connect", "claude-code", root, "--skill")
    run("connect", "codex", root, "--skill", "--user", "--write")
    skill = root / ".claude/skills/scenewright/SKILL.md"
    _, head, guide = skill.read_text("utf-8").split("---\n", 2)
    assert (yaml.safe_load(head)["name"], "scenewright call undo" in guide) == ("scenewright", True)
    assert (home / ".agents/skills/scenewright/SKILL.md").read_bytes() == skill.read_bytes()
    assert ((root / ".mcp.json").exists(), (home / ".codex/config.toml").exists()) == (False, True)
    run("connect", "claude-code", root, "--skill")
    skill.write_text("Mine")
    with pytest.raises(ToolError, match="someone's own"):
        run("connect", "claude-code", root, "--skill")


def test_user_chooses_the_users_file_wherever_the_client_is_told_to_keep_it(run, root, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    for name in ("claude-code", "codex"):
        run("connect", name, root, "--write", "--user")
    assert {path.relative_to(home).as_posix() for path in home.rglob("*.*")} == {
        ".claude.json",
        "elsewhere/config.toml",
    }


@pytest.mark.anyio
@pytest.mark.parametrize("has_script", [True, False])
async def test_the_written_command_serves_the_project_with_no_path_and_from_another_folder(
    run, tmp_path, monkeypatch, has_script
):
    root = unity_project(tmp_path / "my 'game' 游戏 $x")
    saved(tmp_path / "click.py", "raise SystemExit('imported from the working folder')")
    with monkeypatch.context() as patch:
        if not has_script:
            patch.setattr("sysconfig.get_path", lambda _name: str(tmp_path))
        run("connect", "codex", root, "--write")
    entry = parsed(root / ".codex/config.toml")["mcp_servers"]["scenewright"]
    environment = {"PATH": "", "SCENEWRIGHT_HOME": os.environ["SCENEWRIGHT_HOME"]}
    async with Client(StdioServerParameters(**entry, env=environment, cwd=tmp_path)) as client:
        assert Path(json.loads((await client.call_tool("editor_status", {})).content[0].text)["projectPath"]) == root


def test_the_url_has_the_engines_port_or_the_stored_one(run, tmp_path):
    root = sbox_project(tmp_path / "box")
    assert "http://127.0.0.1:7269/sse" in run("connect", "cursor", root, "--transport", "sse")
    run("config", "port", 6500, "--project", root)
    assert "http://127.0.0.1:6500/mcp" in run("connect", "cursor", root, "--transport", "http")
    with pytest.raises(ToolError, match="Codex has no sse"):
        run("connect", "codex", root, "--transport", "sse")


def test_a_port_that_is_given_wins_and_is_not_stored(run, root):
    run("config", "port", 0, "--project", root)
    with pytest.raises(ToolError, match="Give --port"):
        run("connect", "cursor", root, *HTTP)
    assert "`scenewright serve --port 6501`" in run("connect", "cursor", root, *HTTP, "--port", 6501)
    assert parsed(root / ".cursor/mcp.json")["mcpServers"]["scenewright"] == {"url": "http://127.0.0.1:6501/mcp"}
    assert run("config", "port", "--project", root) == "0\n"
    with pytest.raises(ToolError, match="--transport http"):
        run("connect", "cursor", root, "--port", 6501)


JSONC = """\
// Mine, with a } and a "
{
\t"inputs": [1.50, "\\u00e9 é // no comment",],
\t"servers": {
\t\t/* the other */
\t\t"other": {"url": "http://a/*b"}%s // keep%s
\t},
}
"""
ADDED = f'\n\t\t"scenewright": {{\n\t\t\t"type": "http",\n\t\t\t"url": "{URL}"\n\t\t}}'
TOML = """\
# Mine
model = 'é'

[mcp_servers.other]   # keep
command = "x"

# About profiles
[profiles.a]
n = 0x10"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"\xff\xfe", "utf-16-le")])
@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("vscode", JSONC % ("", ""), JSONC % (",", ADDED)),
        ("codex", TOML, f'{TOML}\n\n[mcp_servers.scenewright]\nurl = "{URL}"\ntool_timeout_sec = 600\n'),
    ],
    ids=["jsonc", "toml"],
)
def test_write_only_adds_bytes(run, root, name, before, after, mark, encoding, newline):
    before, after = (mark + text.replace("\n", newline).encode(encoding) for text in (before, after))
    file = saved(CLIENTS[name].path(root), before)
    run("connect", name, root, *HTTP)
    assert file.read_bytes() == after


@pytest.mark.parametrize(
    "servers",
    [
        'mcp_servers = {other = {command = "x"}} # keep',
        'mcp_servers.other.command = "x" # keep',
        '[mcp_servers]\nother = {command = "x"} # keep\nscenewright = {command = "old"}',
        '[mcp_servers.scenewright]\ncommand = "old" \n[z]\n[mcp_servers.other]\ncommand = "x" # keep\n'
        '[mcp_servers.scenewright.env]\nA = "1"',
    ],
)
def test_toml_is_added_to_however_it_spells_its_tables(run, root, servers):
    file = saved(root / ".codex/config.toml", servers)
    run("connect", "codex", root, *HTTP)
    assert parsed(file)["mcp_servers"] == {"other": {"command": "x"}, "scenewright": SHAPES["codex"][2]}
    assert "# keep" in file.read_text()


def test_an_old_entry_keeps_its_extras_and_its_flags_unless_the_project_is_another(run, root, tmp_path):
    old = {"command": "scenewright", "args": ["stdio", str(root), "--allow-edits"], "env": {"KEY": "secret"}}
    file = saved(CLIENTS["cline"].user_path(), json.dumps({"mcpServers": {"scenewright": old | {"timeout": 9}}}))
    said = run("connect", "cline", root, "--write")
    entry = parsed(file)["mcpServers"]["scenewright"]
    assert (entry["args"][-3:], entry["env"], entry["timeout"]) == (old["args"], old["env"], 9)
    assert Path(entry["command"]).is_absolute()
    assert ("It was" in said, "secret" in said) == (True, False)
    run("connect", "cline", unity_project(tmp_path / "other"), "--write")
    assert parsed(file)["mcpServers"]["scenewright"]["args"][-2:] == ["stdio", str(tmp_path / "other")]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("vscode", '// a\n{"servers": {\n  "a" 1}}', "line 3 column 7"),
        ("vscode", '{"servers": {,}}', "is not JSON"),
        ("vscode", "{} /* open", "is not JSON"),
        ("claude-code", '{"mcpServers": {},}', "is not JSON"),
        ("claude-code", "[]", "object"),
        ("cursor", '{"mcpServers": []}', '"mcpServers" that is not an object'),
        ("cursor", b'{"a": "\xe9"}', "UTF-8"),
        ("codex", "[mcp_servers\n", "is not TOML.*line 1"),
    ],
)
def test_a_file_that_does_not_parse_is_left_untouched_with_the_reason(run, root, name, content, reason):
    file = saved(CLIENTS[name].path(root), content)
    before = file.read_bytes()
    with pytest.raises(ToolError, match=reason) as failure:
        run("connect", name, root, "--write")
    assert (str(file) in str(failure.value), file.read_bytes()) == (True, before)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes, and lets few users make links")
def test_a_private_file_stays_private_and_a_link_stays_a_link(run, root, home):
    real = saved(home / "dotfiles/claude.json", "{}")
    real.chmod(0o600)
    (home / ".claude.json").symlink_to(real)
    run("connect", "claude-code", root, "--write", "--user")
    assert ((home / ".claude.json").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert "scenewright" in parsed(real)["mcpServers"]


def test_a_file_that_stays_held_is_as_it_was(run, root, monkeypatch):
    def held(*_paths):
        raise PermissionError(13, "Access is denied")

    file = saved(root / ".cursor/mcp.json", "{}")
    monkeypatch.setattr("os.replace", held)
    monkeypatch.setattr("scenewright.store.durable.RETRY_SECONDS", (0, 0))
    with pytest.raises(ToolError, match="Access is denied"):
        run("connect", "cursor", root, "--write")
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "{}")
