"""The tools that the MCP conformance suite calls, written as any project's own would be."""

import asyncio
import base64
import io
import uuid
import wave
from pathlib import Path

from PIL import Image

from scenewright import Editor, Result, ToolError, tool


def _resource(uri: str, mime_type: str, text: str) -> dict:
    return {"type": "resource", "resource": {"uri": uri, "mimeType": mime_type, "text": text}}


@tool.read_only
def test_simple_text() -> str:
    """Answer with text."""
    return "This is a simple text response for testing."


@tool.read_only
def test_image_content() -> Image.Image:
    """Answer with one red pixel."""
    return Image.new("RGB", (1, 1), "red")


@tool.read_only
def test_audio_content() -> Result:
    """Answer with a moment of silence."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16))
    return Result.raw({"type": "audio", "data": base64.b64encode(file.getvalue()).decode(), "mimeType": "audio/wav"})


@tool.read_only
def test_embedded_resource() -> Result:
    """Answer with an embedded resource."""
    return Result.raw(_resource("test://embedded-resource", "text/plain", "This is an embedded resource content."))


@tool.read_only
def test_multiple_content_types() -> Result:
    """Answer with text, an image and a resource."""
    resource = _resource("test://mixed-content-resource", "application/json", '{"test":"data","value":123}')
    return Result.text("Multiple content types test:").with_image(test_image_content()).with_raw(resource)


@tool.read_only
def test_error_handling() -> str:
    """Fail."""
    raise ToolError("This tool intentionally returns an error for testing")


@tool.read_only
async def test_tool_with_progress(editor: Editor) -> str:
    """Report 0, 50 and 100 of 100."""
    for done in (0, 50, 100):
        editor.progress(done, 100)
        await asyncio.sleep(0.05)
    return "done"


@tool(undoable=False)
def test_trigger_tool_change(editor: Editor) -> str:
    """Save a file that holds a new tool."""
    name = f"added_{uuid.uuid4().hex[:8]}"
    Path(__file__).with_name("added.py").write_text(f"from scenewright import tool\n@tool\ndef {name}(): ...\n")
    editor.tools.refresh()
    return name
