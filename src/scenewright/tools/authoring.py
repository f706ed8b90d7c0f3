"""Write your own tools, as Python files in the project's McpTools folder."""

from scenewright import Editor, NotFound, tool
from scenewright.errors import suggest
from scenewright.toolkit.names import fold

EXAMPLE = '''\
from scenewright import Editor, ToolError, Vector3, tool


@tool  # Or @tool.read_only, if it changes nothing.
def lift_tagged(editor: Editor, tag: str, height: float = 1) -> dict[str, object]:
    """Raise every object that has a tag. Returns the objects.

    Args:
        tag: The tag.
        height: How far.
    """
    found = editor.scene.find_all(tag=tag)
    if not found:
        raise ToolError(f"Nothing is tagged {tag}. Look with find_game_objects.")
    for item in found:
        item.position += Vector3(0, height, 0)
    return {"lifted": found}
'''

_RULES = """\
Parameters may be str, int, float, bool, Enum, Literal, lists, dicts, dataclasses, vectors, Color, GameObject or Asset.
Return text, anything like JSON, handles or a Pillow image. Raise to fail; all that it wrote is then dropped.
Saving, undo, dry runs and batches need no code. print goes to read_console.
Any other tool is editor.call("find_game_objects", tagFilter="Player").data."""


@tool.read_only(scene=False)
def describe_tool_api(editor: Editor, name: str | None = None) -> str:
    """Learn how to write a custom tool of your own, in McpTools or in C#: an example, and the Python API.

    Args:
        name: Show only this class, such as GameObject or Asset.
    """
    from scenewright.editor.tool_api import CLASSES, MAIN_CLASSES, OTHER_CLASSES
    from scenewright.toolkit.outline import outline

    if name:
        if (cls := next((cls for key, cls in CLASSES.items() if fold(key) == fold(name)), None)) is None:
            raise NotFound(f"The API has no class '{name[:80]}'.{suggest(name, CLASSES)} Leave out name to see all.")
        return outline(cls)
    then = editor.tools.why_untrusted() or "The next call or search sees it."
    then += (
        " In C#, a static method marked [McpTool] in editor code is a tool too, while the engine's editor is linked. "
        "In Unity it needs `using Scenewright;`, and /// comments describe it."
    )
    where = f"With your own file tools, save a .py file in {editor.tools.folder}. {then}"
    others = f"Pass one of these as name for more: {', '.join(cls.__name__ for cls in OTHER_CLASSES)}."
    return "\n\n".join([where, f"```python\n{EXAMPLE}```", _RULES, *map(outline, MAIN_CLASSES), others])
