"""What editor_status and compile_status say when the editor is linked."""

import time

from scenewright.engines.sbox.link.link import PATIENCE_SECONDS, SboxLink
from scenewright.engines.sbox.link.replies import Busy, Lost
from scenewright.errors import ToolError
from scenewright.formats.logs import below
from scenewright.scene.abilities.bodies import PlayState
from scenewright.values import Json

_MOST_SHOWN = 50
_COMPILE_SECONDS = 45
_NOTICE_SECONDS = 0.5
"""The editor's file watcher reports a change once the folder has been quiet for a moment."""


def play_state(reply: Json) -> PlayState:
    return "stopped" if not reply["IsPlaying"] else "paused" if reply["IsPaused"] else "playing"


def status(link: SboxLink) -> dict[str, Json]:
    """Nothing if the editor has gone."""
    try:
        editor = link.ask("editor_status")
    except Lost:
        return {}
    except Busy:
        return {"mode": "linked", "link": {"state": "blocked or busy"}}
    except ToolError as error:
        return {"link": {"state": "unreachable", "problem": str(error)}}
    keys: dict[str, Json] = {"state": "ready", "processId": (connection := link.connection()) and connection.pid}
    keys |= {"hasUnsavedChanges": editor.get("SceneHasUnsavedChanges"), "isCompiling": editor.get("IsCompiling")}
    # Off the main thread the store cannot be asked how the file's name is spelt.
    if resource := editor.get("ActiveScenePath"):
        keys["activeScene"] = link.tab_paths.get(resource) or f"Assets/{resource}"
    version = editor.get("EngineVersion")
    return {"mode": "linked", "engineVersion": version, "playState": play_state(editor), "link": keys}


def compile_status(link: SboxLink, *, refresh: bool) -> dict[str, Json]:
    deadline = time.monotonic() + _COMPILE_SECONDS
    while True:
        if refresh:
            time.sleep(_NOTICE_SECONDS)
            link.on_wait()
        found = link.ask("compile_status", patience=PATIENCE_SECONDS)
        compilers = found["Compilers"]
        is_compiling = found["IsBuilding"] or any(each["NeedsBuild"] for each in compilers)
        if not (refresh and is_compiling and time.monotonic() < deadline):
            break
    failed = any(each.get("Success") is False or each["Errors"] for each in compilers)
    keys: dict[str, Json] = {"isCompiling": is_compiling, "failed": failed}
    diagnostics = [each for compiler in compilers for each in compiler["Diagnostics"]]
    for kind, key in (("Error", "errors"), ("Warning", "compilerWarnings")):
        keys[key] = [_shown(link, each) for each in diagnostics if each["Severity"] == kind][:_MOST_SHOWN]
        keys[f"{kind.lower()}Count"] = sum(each[f"{kind}s"] for each in compilers)
    if unbuilt := [each["Name"] for each in compilers if each.get("Success") is None]:
        keys["notChecked"] = [f"The editor has not yet built {name}." for name in unbuilt]
    return keys


def _shown(link: SboxLink, diagnostic: Json) -> dict[str, Json]:
    file = diagnostic.get("File") or None
    message = f"{diagnostic['Id']}: {diagnostic['Message']}"
    return {"file": file and (below(link.root, file) or file), "line": file and diagnostic["Line"], "message": message}
