"""Putting our entry in a client's configuration file, and leaving the rest of that file as it is."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from scenewright.clients import NAME, Client, Entry
from scenewright.errors import BadFile, ToolError
from scenewright.formats import jsonc
from scenewright.formats.text import decoded
from scenewright.store.durable import replace_file

_WAYS_TO_CONNECT = {"type", "command", "args", "url", "serverUrl", "httpUrl"}
_FOR_A_COMMAND = {"env", "env_vars", "envFile", "cwd", "required"}
_FOR_A_URL = {"headers", "http_headers", "env_http_headers", "bearer_token_env_var"}


class ClientFile:
    def __init__(self, client: Client, path: Path) -> None:
        """Read the file, which need not exist."""
        self._client, self._path = client, path
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            content = b""
        except OSError as error:
            raise self._unusable(f"cannot be read: {error.strerror}") from None
        self._text, self._encoding, is_guess = decoded(content)
        saved = self._text.encode(self._encoding, "replace")
        if is_guess or not content.endswith(saved):
            raise self._unusable("is not text in UTF-8")
        self._mark = content.removesuffix(saved)
        try:
            self._document = self._parse(self._text)
        except (ValueError, RecursionError) as error:
            raise self._unusable(f"is not {client.format.upper()} as {client.title} reads it: {error}") from None
        if not isinstance(self._document, dict):
            raise self._unusable("does not hold an object")
        self._servers = self._table(self._document, client.servers_key)
        self.entry = self._table(self._servers, NAME)
        """Ours, as it is now."""

    def write(self, entry: Entry) -> bool:
        """Whether that changed the file. What else the old entry says stays, if it suits the new way to connect."""
        stale = (_WAYS_TO_CONNECT | (_FOR_A_URL if "command" in entry else _FOR_A_COMMAND)) - entry.keys()
        wanted = {key: value for key, value in self.entry.items() if key not in stale}
        chosen = {*self._client.defaults, *self._client.awaited} & wanted.keys()
        wanted |= {key: value for key, value in entry.items() if key not in chosen}
        if wanted == self.entry:
            return False
        text = self._toml_with(wanted) if self._client.format == "toml" else self._json_with(wanted)
        if not self._says(text, wanted):
            raise self._unusable("is laid out in a way that cannot be added to safely")
        try:
            replace_file(self._path, self._mark + text.encode(self._encoding))
        except OSError as error:
            raise ToolError(f"{self._path} cannot be written: {error.strerror}. It is as it was.") from None
        return True

    def _json_with(self, wanted: dict[str, Any]) -> str:
        text, place = self._text, (self._client.servers_key, NAME)
        for key, value in wanted.items():
            if key not in self.entry or self.entry[key] != value:
                text = jsonc.with_member(text, (*place, key), value)
        for key in self.entry.keys() - wanted.keys():
            text = jsonc.without_member(text, (*place, key))
        return text

    def _toml_with(self, wanted: dict[str, Any]) -> str:
        import tomlkit

        is_crlf = 0 < self._text.count("\n") == self._text.count("\r\n")
        old = self._text.replace("\r\n", "\n") if is_crlf else self._text
        # At the end, a new table comes between no comment and what that speaks of.
        gap = "" if not old or old.endswith("\n\n") else "\n" if old.endswith("\n") else "\n\n"
        text = old + gap + self._client.text(wanted)
        if not self._says(text, wanted):
            document: Any = tomlkit.parse(old)
            servers = document[self._client.servers_key]
            if NAME not in servers:
                servers[NAME] = tomlkit.inline_table()
            for key, value in wanted.items():
                if self.entry.get(key) != value:
                    servers[NAME][key] = value
            for key in self.entry.keys() - wanted.keys():
                del servers[NAME][key]
            text = tomlkit.dumps(document)
        return text.replace("\n", "\r\n") if is_crlf else text

    def _says(self, text: str, wanted: dict[str, Any]) -> bool:
        """Whether a text holds what the file did, with this entry."""
        with suppress(ValueError):
            return bool(
                self._parse(text) == self._document | {self._client.servers_key: self._servers | {NAME: wanted}}
            )
        return False

    def _parse(self, text: str) -> Any:
        if self._client.format == "toml":
            return tomllib.loads(text)
        return jsonc.loads(text) if self._client.reads_comments or not text.strip() else json.loads(text)

    def _table(self, holder: dict[str, Any], key: str) -> dict[str, Any]:
        found = holder.get(key)
        if not isinstance(found, dict | None):
            raise self._unusable(f'has a "{key}" that is not an object')
        return found or {}

    def _unusable(self, reason: str) -> BadFile:
        return BadFile(
            f"{self._path} {reason}. It is left untouched. Mend it, or add the entry by hand: "
            "`scenewright connect` prints it without --write."
        )
