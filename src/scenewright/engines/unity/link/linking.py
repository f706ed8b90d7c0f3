"""The `Linking` protocol: finding the Unity Editor that has the project open and linked."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, final

from scenewright.engines.unity.engine import OpenEditor, UnityEngine
from scenewright.engines.unity.open_editor import LINK_DESCRIPTOR
from scenewright.errors import ToolError
from scenewright.formats.logs import LogEntry
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink
    from scenewright.engines.unity.link.side_channel import SideChannel

WAYS_TO_LINK = (
    "start_unity starts one with no window, and so does `scenewright unity start`. Or a person runs `scenewright link` "
    "in the project once, and opens the project in Unity."
)


@final
class UnityLinking(OpenEditor):
    """Finds the editor. Nothing else of the link is imported until an editor has left its descriptor."""

    def __init__(self, engine: UnityEngine) -> None:
        self.on_wait: Callable[[], None] = lambda: None
        self._engine = engine
        self._files = engine.project.files
        self._link: UnityLink | None = None
        self._is_off = False

    def turn_off(self) -> None:
        self._is_off = True

    def live(self) -> "UnityLink | None":
        if self._link is None:
            if self._is_off or self._files.stamp(LINK_DESCRIPTOR) is None:
                return None
            from scenewright.engines.unity.link.link import UnityLink

            self._link = UnityLink(self._engine, lambda: self.on_wait())
        return self._link if self._link.is_live() else None

    def warn_if_gone(self) -> None:
        if self._link:
            self._link.warn_if_gone()

    def required(self) -> "UnityLink":
        if link := self.live():
            return link
        raise ToolError(f"This needs the Unity Editor, and none is linked. {WAYS_TO_LINK}")

    @property
    def side_channel(self) -> "SideChannel | None":
        return self._side_channel if (self._files.root / LINK_DESCRIPTOR).exists() else None

    @cached_property
    def _side_channel(self) -> "SideChannel":
        from scenewright.engines.unity.link.side_channel import SideChannel

        return SideChannel(self._files.root)

    def console_news(self) -> Sequence[LogEntry] | None:
        return channel.news() if (channel := self.side_channel) else None

    def is_linked(self) -> bool:
        return (channel := self.side_channel) is not None and channel.is_linked()

    def status(self) -> Mapping[str, Json]:
        return channel.status() if (channel := self.side_channel) else {}

    def install(self) -> str:
        from scenewright.engines.unity.link.installing import install

        return install(self._engine.project)

    def announce(self, text: str) -> None:
        (self._files.root / LINK_DESCRIPTOR).with_name("server.txt").write_text(text, encoding="utf-8")

    def close(self) -> None:
        if self._link:
            self._link.connection.close()
        if "_side_channel" in vars(self):
            self._side_channel.close()
