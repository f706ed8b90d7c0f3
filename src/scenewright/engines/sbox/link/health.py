"""The `Health` protocol on an s&box project."""

from collections.abc import Iterator
from typing import final

from scenewright.engines.sbox.abilities.compiling.sdk import find_sdk
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.link.finding import find_cli
from scenewright.engines.sbox.link.replies import Unreachable
from scenewright.engines.sbox.open_editor import editor_processes
from scenewright.errors import NotFound
from scenewright.scene.abilities.health import Health, Observation

_DOTNET = 10


@final
class SboxHealth(Health):
    def __init__(self, engine: SboxEngine) -> None:
        self._root = engine.project.files.root

    def project(self) -> Iterator[Observation]:
        if not any(self._root.glob("[Cc]ode/*.csproj")) and any(self._root.glob("[Cc]ode/**/*.cs")):
            yield Observation("note", "C# is checked only for syntax until the editor has opened the project once.")

    def installation(self, engine_path: str | None) -> Iterator[Observation]:
        try:
            yield Observation("ok", f"s&box is in {find_cli(self._root, editor_processes(self._root)).parent}.")
        except Unreachable:
            way = "If it is installed, update it, or set FACEPUNCH_ENGINE to its folder."
            yield Observation("note", f"No s&box with sbox-cli was found, so its editor cannot be linked. {way}")
        try:
            yield Observation("ok", f"The .NET SDK is in {find_sdk(_DOTNET, self._root).folder}.")
        except NotFound as reason:
            yield Observation("note", f"{reason} Until then, C# is checked only for syntax.")

    def link(self) -> Iterator[Observation]:
        yield Observation("ok", "The editor does not have this project open. Once it does, it is linked by itself.")
