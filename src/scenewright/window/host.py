"""What the page needs of the server that mounts it."""

from collections.abc import Callable
from typing import Protocol


class Host(Protocol):
    @property
    def token(self) -> str: ...

    @property
    def address(self) -> str:
        """The server's address, with no route."""

    def notify(self) -> None:
        """Wake all who wait for news."""

    async def news(self) -> None:
        """Wait until a call has been recorded, or someone notifies."""

    def move_to(self, port: int, save: Callable[[], None]) -> None:
        """Serve on another port instead, and call `save` once it is ours. A taken port changes nothing."""
