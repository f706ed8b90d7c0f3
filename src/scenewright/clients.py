"""How each MCP client is told about Scenewright, and where it keeps that."""

import json
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

NAME = "scenewright"

Transport = Literal["stdio", "http", "sse"]
Entry = dict[str, str | int | list[str]]

_ROUTES = {"http": "/mcp", "sse": "/sse"}


@dataclass(frozen=True)
class Client:
    title: str
    user_file: str
    """Begins with `~`, or with `APP` or `CONFIG` for the system's folder of application data or of configuration."""
    project_file: str | None = None
    types: Mapping[Transport, str] = field(default_factory=dict)
    """What the entry's `type` says, where it has one."""
    transports: tuple[Transport, ...] = ("stdio", "http", "sse")
    servers_key: str = "mcpServers"
    url_key: str | None = "url"
    """None for a client that only starts programs, and so reaches a URL through a bridge."""
    reads_comments: bool = False
    """Its JSON may hold comments and trailing commas."""
    moved_by: Mapping[str, str] = field(default_factory=dict)
    """The environment variables that name another place for the user's file, each with the rest of its path."""
    store_package: str | None = None
    """On Windows, the packaged app whose own copy of the application data it reads."""
    defaults: Mapping[str, int] = field(default_factory=dict)
    """What the entry says unless the user has chosen otherwise."""
    awaited: Mapping[str, bool] = field(default_factory=dict)
    """What makes it wait for the server to start. Only a project's file gets it: a failure then stops the client."""
    skills: tuple[str, str] | None = (".agents/skills", ".agents/skills")
    """Its folder of skills in a project, and in the user's home."""

    @property
    def format(self) -> Literal["json", "toml"]:
        return "toml" if self.user_file.endswith(".toml") else "json"

    def user_path(self, platform: str = sys.platform) -> Path:
        start, _, rest = self.user_file.partition("/")
        for variable, below in self.moved_by.items():
            if moved := os.environ.get(variable, "").strip():
                return Path(moved, below)
        if start == "~":
            return Path.home() / rest
        # A command-line program keeps to ~/.config on macOS too.
        path = _application_data("linux" if start == "CONFIG" and platform == "darwin" else platform) / rest
        if platform != "win32" or not self.store_package:
            return path
        packages = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Packages")
        copies = [each / "LocalCache/Roaming" / rest for each in sorted(packages.glob(self.store_package))]
        return next((each for each in (*copies, path) if each.exists()), copies[0] if len(copies) == 1 else path)

    def path(self, root: Path) -> Path:
        """The project's own file if this client reads one, else the user's."""
        return root / self.project_file if self.project_file else self.user_path()

    def stdio_entry(self, command: Sequence[str]) -> Entry:
        return self._typed("stdio", {"command": command[0], "args": list(command[1:])})

    def url_entry(self, transport: Literal["http", "sse"], address: str) -> Entry:
        """The entry for a server at a URL. `address` is the server's, with no route."""
        url = address + _ROUTES[transport]
        if self.url_key is None:
            return self.stdio_entry(["npx", "-y", "mcp-remote", url, "--allow-http"])
        return self._typed(transport, {self.url_key: url})

    def text(self, entry: Entry) -> str:
        """A whole configuration file that holds only this entry."""
        if self.format == "json":
            return json.dumps({self.servers_key: {NAME: entry}}, ensure_ascii=False, indent=2) + "\n"
        import tomlkit  # Slow to import.

        return tomlkit.dumps({self.servers_key: {NAME: entry}})

    def configurations(self, root: Path, address: str) -> dict[Transport, str]:
        """The text for each transport that this client has."""
        return {
            transport: self.text(
                self.stdio_entry(stdio_command(root)) if transport == "stdio" else self.url_entry(transport, address)
            )
            for transport in self.transports
        }

    def _typed(self, transport: Transport, entry: Entry) -> Entry:
        typed: Entry = {"type": self.types[transport]} if transport in self.types else {}
        return {**typed, **entry, **self.defaults}


_TYPES: Mapping[Transport, str] = {"stdio": "stdio", "http": "http", "sse": "sse"}
_CLINE = "settings/cline_mcp_settings.json"
_CALL_SECONDS = 600
"""For the clients that give up on a call after a minute, which a first check of a large project can take."""

CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        "~/.claude.json",
        ".mcp.json",
        _TYPES,
        moved_by={"CLAUDE_CONFIG_DIR": ".claude.json"},
        skills=(".claude/skills", ".claude/skills"),
    ),
    "claude-desktop": Client(
        "Claude Desktop", "APP/Claude/claude_desktop_config.json", url_key=None, store_package="Claude_*", skills=None
    ),
    "cursor": Client("Cursor", "~/.cursor/mcp.json", ".cursor/mcp.json", reads_comments=True),
    "windsurf": Client(
        "Windsurf",
        "~/.codeium/windsurf/mcp_config.json",
        url_key="serverUrl",
        reads_comments=True,
        skills=(".windsurf/skills", ".codeium/windsurf/skills"),
    ),
    "devin": Client(
        "Devin",
        "CONFIG/devin/mcp_config.json",
        ".devin/mcp_config.json",
        transports=("stdio", "http"),
        reads_comments=True,
    ),
    "vscode": Client(
        "VS Code", "APP/Code/User/mcp.json", ".vscode/mcp.json", _TYPES, servers_key="servers", reads_comments=True
    ),
    "cline": Client(
        "Cline",
        f"~/.cline/data/{_CLINE}",
        types={**_TYPES, "http": "streamableHttp"},
        moved_by={"CLINE_MCP_SETTINGS_PATH": "", "CLINE_DATA_DIR": _CLINE, "CLINE_DIR": f"data/{_CLINE}"},
        defaults={"timeout": _CALL_SECONDS},
        skills=(".cline/skills", ".cline/skills"),
    ),
    "codex": Client(
        "Codex",
        "~/.codex/config.toml",
        ".codex/config.toml",
        transports=("stdio", "http"),
        servers_key="mcp_servers",
        moved_by={"CODEX_HOME": "config.toml"},
        defaults={"tool_timeout_sec": _CALL_SECONDS},
        awaited={"required": True},
    ),
    "gemini": Client(
        "Gemini CLI",
        "~/.gemini/settings.json",
        ".gemini/settings.json",
        {"http": "http", "sse": "sse"},
        reads_comments=True,
        moved_by={"GEMINI_CLI_HOME": ".gemini/settings.json"},
    ),
}


def program() -> list[str]:
    """This installation's `scenewright`, by full path: a client started from the desktop lacks the shell's PATH."""
    script = Path(sysconfig.get_path("scripts"), f"{NAME}.exe" if sys.platform == "win32" else NAME)
    # -P keeps the folder that the client starts it in off Python's import path.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", NAME]


def stdio_command(root: Path, flags: Sequence[str] = ()) -> list[str]:
    return [*program(), "stdio", str(root), *flags]


def claude_code_command(address: str) -> str:
    return f"claude mcp add --transport http {NAME} {address}{_ROUTES['http']}"


def _application_data(platform: str) -> Path:
    """The folder of application data as Electron finds it, which these clients are built on."""
    if platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    if platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
