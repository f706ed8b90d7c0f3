"""The `ToolSupplier` protocol on a linked Unity. Nothing more is imported until an editor has left its descriptor."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast, final

from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.link.linking import WAYS_TO_LINK, UnityLinking
from scenewright.engines.unity.open_editor import LINK_PACKAGE
from scenewright.errors import Conflict, ToolError, UnknownTool
from scenewright.toolkit.supplied import Offer, ToolSupplier
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.unity.link.tools.catalogue import MarkedMethod


@final
class UnityEditorTools(ToolSupplier):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine = engine
        self._root = engine.project.files.root
        self._lock = threading.Lock()
        self._load: str | None = None
        """The load of Unity's scripts that the methods are of."""
        self._methods: dict[str, MarkedMethod] = {}

    @property
    def _linking(self) -> UnityLinking:
        return cast(UnityLinking, self._engine.open_editor)

    def offers(self, *, is_asked: bool) -> Sequence[Offer]:
        with self._lock:
            channel = self._linking.side_channel
            if channel is None or not channel.is_linked():
                self._load, self._methods = None, {}
            else:
                with suppress(ToolError):  # An editor that is busy or reloading keeps the tools that it had.
                    self._take(channel.tools_since(self._load))
            return [each.offer for each in self._methods.values()]

    def _take(self, news: tuple[str, Any] | None) -> None:
        if news:
            from scenewright.engines.unity.link.tools.catalogue import tools_of

            self._load, self._methods = news[0], tools_of(news[1])

    def in_source(self) -> Sequence[Offer]:
        if not (self._root / LINK_PACKAGE).is_dir():  # Then no code has the attribute.
            return ()
        from scenewright.engines.common.csharp_tools import tools_in_folders

        return tools_in_folders([self._root / "Assets", self._root / "Packages"])

    def why_absent(self) -> str:
        if not self._linking.is_linked():
            return f"It runs in Unity, and none is linked. {WAYS_TO_LINK}"
        return (
            "Unity has not loaded it. Call compile_status with refresh. The method must be in editor code, and an "
            "assembly definition must refer to Scenewright.Api."
        )

    def run(self, offer: Offer, arguments: dict[str, Json], editor: Any) -> Any:
        from scenewright.engines.unity.link.commands import load_latest_code
        from scenewright.engines.unity.link.tools.running import run

        link = self._linking.required()
        # A reload would end the game, or wait for the edits that this call has made.
        if link.player.state == "stopped" and not link.group.scenes:
            link.check_no_job()
            load_latest_code(link)
        self.offers(is_asked=True)
        method = self._methods.get(offer.name)
        if method is None:
            raise UnknownTool(f"Unity no longer has {offer.name}. search_tools finds the tools that it has.")
        if method.offer.declared != offer.declared:
            raise Conflict(f"{offer.name} has just changed in Unity, and was not run. Call it again.")
        return run(link, method, arguments, editor)
