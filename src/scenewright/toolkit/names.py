"""The spellings of one name."""

from scenewright.regexes import regex

_WORD_START = regex(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def fold(name: str) -> str:
    """What all spellings of a name share: any case, with or without underscores."""
    return name.replace("_", "").casefold()


def snake(name: str) -> str:
    return _WORD_START.sub("_", name).lower().strip("_")


def camel(name: str) -> str:
    """`parent_path` as `parentPath`, `from_` as `from`, and `instance_id` as Unity's `instanceID`."""
    first, *rest = name.strip("_").split("_")
    joined = first[:1].lower() + first[1:] + "".join(word[:1].upper() + word[1:] for word in rest)
    return joined.removesuffix("Id") + "ID" if joined.endswith(("instanceId", "InstanceId")) else joined
