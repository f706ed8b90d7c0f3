"""From the package's list of marked methods to tools with names, descriptions and schemas."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from scenewright.engines.unity.link.tagged import as_json
from scenewright.engines.unity.link.tools.codecs import Codecs, Described
from scenewright.engines.unity.link.tools.comments import Comments
from scenewright.frozen import frozen
from scenewright.toolkit.codec import Codec, NoSchema, View
from scenewright.toolkit.members import Member, Members
from scenewright.toolkit.names import fold, snake
from scenewright.toolkit.supplied import Offer
from scenewright.toolkit.tool import Toolset

_TAKEN = (
    "Use text, numbers, enums, vectors, colours, Unity objects, arrays, List, Dictionary with text keys, or a plain "
    "class or struct of those."
)


@frozen
class MarkedMethod:
    id: str
    """What the package knows it by."""
    place: str
    """Its class and its name."""
    offer: Offer
    parameters: Members
    problem: str = ""
    """Why it cannot be called, and what to do about that."""


def tools_of(listed: Mapping[str, Any]) -> dict[str, MarkedMethod]:
    """By name. One that cannot be called is there too, so that it can say why."""
    comments = Comments(listed["sources"])
    codecs = Codecs(listed["records"], comments)
    by_name: dict[str, list[MarkedMethod]] = {}
    for found in listed["tools"]:
        method = _method(found, codecs, comments)
        by_name.setdefault(fold(method.offer.name), []).append(method)
    return {alike[0].offer.name: _only(alike) for alike in by_name.values()}


def _only(alike: Sequence[MarkedMethod]) -> MarkedMethod:
    if len(alike) == 1:
        return alike[0]
    places = " and ".join(each.place for each in alike)
    return _broken(alike[0], f'{places} have the same name. Give one another, as in [McpTool("other_name")].')


def _broken(method: MarkedMethod, problem: str) -> MarkedMethod:
    # Read-only, so that the reason is not hidden behind a permission. It never runs.
    offer = Offer(method.offer.name, method.offer.toolset, f"It cannot be called: {problem}", read_only=True)
    return replace(method, offer=offer, problem=problem)


def _method(found: Described, codecs: Codecs, comments: Comments) -> MarkedMethod:
    owner, (toolset, about) = found["in"], found["toolset"]
    class_name = owner.replace("+", ".").rpartition(".")[2]
    name, place = found["name"] or snake(found["method"]), f"{class_name}.{found['method']}"
    summary, docs = comments.of_method(owner, found["method"], [each["name"] for each in found["parameters"]])
    group = Toolset(toolset or snake(class_name.removesuffix("Tools") or class_name), about or comments.of_type(owner))
    offer = Offer(name, group, summary or f"The project's C# method {place}.", read_only=found["readOnly"])
    method = MarkedMethod(found["id"], place, offer, Members([], "argument"))
    if not found["static"] or found["generic"]:
        return _broken(method, f"{place} must be static, and neither it nor its class may be generic.")
    if found["unawaitable"]:
        return _broken(method, f"{place} is async, and its end cannot be waited for. Have it return a Task.")
    try:
        parameters = Members([_parameter(each, codecs, docs) for each in found["parameters"]], "argument")
        returned = codecs.of(found["returns"]) if (found["returns"] or {}).get("kind") == "record" else None
    except NoSchema as error:
        return _broken(method, f"{place}: {error}")
    output = returned.schema(View(output=True)) if returned else None
    offer = replace(offer, input_schema=parameters.schema(View(), {}), output_schema=output)
    return replace(method, offer=offer, parameters=parameters)


def _parameter(found: Described, codecs: Codecs, docs: Mapping[str, str]) -> tuple[Member, Codec]:
    name = found["name"]
    try:
        codec = codecs.for_argument(found["type"])
    except NoSchema as error:
        raise NoSchema(f"the parameter {name} is not supported, because {error}. {_TAKEN}") from None
    default = as_json(None, found["default"])
    return Member(name, name, None, not found["optional"], default, description=docs.get(name, "")), codec
