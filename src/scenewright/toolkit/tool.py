"""What the registry, the dispatcher and the server need of a tool, whatever runs it."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from scenewright.errors import InvalidArgument
from scenewright.frozen import frozen
from scenewright.toolkit.codec import Codec, Schema
from scenewright.toolkit.declare import Access, Declaration
from scenewright.toolkit.names import camel
from scenewright.toolkit.result import Origin
from scenewright.values import Json
from scenewright.values.scalars import quoted, unwrap

SCENE = "scene"


@frozen
class Toolset:
    name: str
    description: str


class Tool(Protocol):
    """A class that derives from this inherits the members that have a body."""

    name: str
    toolset: Toolset
    declared: Declaration
    is_async: bool = False
    runs_in_editor: bool = False

    @property
    def description(self) -> str: ...

    @property
    def input_schema(self) -> Schema: ...

    def run(self, arguments: Json, context_in: Callable[[str | None], Any]) -> tuple[Any, Origin]:
        """Check the arguments as they were sent, and do the work. `context_in(scene)` makes the call's `Editor`."""

    def match(self, arguments: Json) -> dict[str, Json]:
        """Arguments, which may have been sent as JSON text, under the names that the schema gives them."""
        sent = {} if arguments is None or arguments == "" else unwrap(arguments)
        if not isinstance(sent, Mapping):
            raise InvalidArgument(f"The arguments of {self.name} must be an object, got {quoted(arguments)}.")
        return dict(sent)

    @property
    def output_schema(self) -> Schema | None:
        return None

    @property
    def returns(self) -> Codec | None:
        """The type of what `run` returns. Without one, a result is shaped by what it turns out to be."""
        return None

    def keys_taking(self, cls: type) -> list[str]:
        """The arguments that are bound to a Python class."""
        return []

    @property
    def camel_name(self) -> str:
        return camel(self.name)

    @property
    def access(self) -> Access:
        return self.declared.access

    @property
    def read_only(self) -> bool:
        return self.access == "read-only"
