"""Imitations of the s&box editor and of sbox-cli, each run as a program. They prove the protocol, never the engine.

Each behaviour names its source in Facepunch/sbox-public, with these folders:
M engine/Sandbox.Engine/Systems/Mcp, T engine/Sandbox.Tools/Mcp, A game/addons/tools/Code, C engine/Launcher/SboxCli.
The named pipe is a Unix socket in the engine's folder. Tests steer the editor with the method `test`, which is ours.
"""

import base64
import json
import os
import re
import socket
import sys
import tempfile
import threading
import zlib
from pathlib import Path

ENGINE = Path(os.environ["FACEPUNCH_ENGINE"])
_CSHARP_TOOL = re.compile(
    r'<summary>[\s/]*([^<]*?)[\s/]*</summary>[^[]*\[McpTool(\.ReadOnly)?\( "(\w+)" \)\]\s*public static \w+ \w+\((.*)\)'
)
_READS = {"list_scenes", "get_game_object", "get_selection", "editor_status", "compile_status", "read_console"}
_READS |= {"search_tools", "list_toolsets", "camera_screenshot", "editor_camera_screenshot", "get_editor_camera"}


def png(width, height):
    def chunk(data):
        return (len(data) - 4).to_bytes(4) + data + zlib.crc32(data).to_bytes(4)

    head = chunk(b"IHDR" + width.to_bytes(4) + height.to_bytes(4) + bytes([8, 0, 0, 0, 0]))
    data = b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + zlib.compress(bytes((width + 1) * height))) + chunk(b"IEND")
    return {"type": "image", "mimeType": "image/png", "data": base64.b64encode(data).decode()}


def objects_in(holder):
    for each in holder.get("GameObjects") or holder.get("Children") or ():
        yield each
        yield from objects_in(each)


class Tab:
    def __init__(self, resource, file, content):
        self.resource, self.file, self.loaded, self.is_dirty = resource, file, content, False
        self.name, self.data = Path(resource).stem, json.loads(content)


class Tools:
    """A/Mcp/Scene.cs@002b844, unless a tool names another file."""

    def __init__(self, project):
        self._project, self._assets = project, project.parent / "Assets"
        self._tabs, self._active, self._selected, self._compiled = [], None, [], {}
        self._play, self._log, self._errors, self._camera = None, [], [], {"Position": "0,0,0", "Angles": "0,0,0"}

    def _file(self, resource):
        files = {path.relative_to(self._assets).as_posix().lower(): path for path in self._assets.rglob("*")}
        if resource.lower() not in files:
            raise ValueError(f"No asset at '{resource}'")
        return files[resource.lower()]

    def _tab(self, scene):
        found = next((tab for tab in self._tabs if scene.lower() in (tab.name.lower(), tab.resource)), None)
        if found is None:
            raise ValueError(f"'{scene}' isn't open")
        return found

    def _object(self, id):
        return next((tab, each) for tab in self._tabs for each in objects_in(tab.data) if each["__guid"] == id)

    def _csharp_tools(self):
        """T/ToolRegistry.cs@9d2cb38: the registry is whatever has compiled, with no registration."""
        for path in self._project.parent.glob("Editor/*.cs"):
            for description, reads, name, parameters in _CSHARP_TOOL.findall(path.read_text()):
                types = {"string": "string", "int": "integer"}
                properties = {key: {"type": types[type]} for type, key in re.findall(r"(string|int) (\w+)", parameters)}
                yield name, "car", description, properties, bool(reads)

    def _registry(self):
        own = [
            (name, "scene", f"The editor's {name}.", {key: {} for key in _parameters(function)}, name in _READS)
            for name, function in vars(Tools).items()
            if name[0] != "_" and name != "find_cars"
        ]
        return {each[0]: each for each in (*own, *self._csharp_tools())}

    def search_tools(self, query=""):
        """M/TopLevelTools.cs@6a16c39"""
        return {
            "tools": [
                {
                    "name": name,
                    "toolset": toolset,
                    "description": text,
                    "inputSchema": {"type": "object", "properties": it},
                }
                | ({"annotations": {"readOnlyHint": True}} if reads else {})
                for name, toolset, text, it, reads in self._registry().values()
            ]
        }

    def list_toolsets(self):
        """M/TopLevelTools.cs@6a16c39"""
        return {
            "toolsets": [{"name": name, "description": None} for name in {it[1] for it in self._registry().values()}]
        }

    def call_tool(self, name, arguments=None):
        """M/TopLevelTools.cs@6a16c39"""
        return getattr(self, name)(**(arguments or {}))

    def read_console(self, limit=50, minimumLevel="Trace", since=0):
        """M/TopLevelTools.cs@6a16c39"""
        lines = [f"12:00:00 [{logger}] {level}: {text}\n" for logger, level, text in self._log[since:][-limit:]]
        head = f"{len(lines)} entries, oldest first:\n" if lines else "No matching console output. "
        return f"{head}{''.join(lines)}Cursor: {len(self._log)}"

    def log_info(self, message):
        """A/Mcp/Log.cs@b0a4097"""
        self._log.append(("Mcp", "Info", message))
        return "ok"

    def run_csharp(self, code):
        """C/skills/sbox-cli/references/run-csharp.md@9b387b9"""
        return "ran"

    def editor_status(self):
        """T/TopLevelTools.cs@1fb44b0"""
        scene = {"ActiveScenePath": self._active and self._active.resource}
        scene["SceneHasUnsavedChanges"] = bool(self._active and self._active.is_dirty)
        return {"EngineVersion": "stand-in", "IsCompiling": False, **scene, **self._play_state()}

    def compile_status(self):
        """A/Mcp/EditorTools.cs@20e0ae7"""
        game = {"Name": "local.tiny", "IsBuilding": False, "NeedsBuild": False, "Success": not self._errors}
        counts = {"Errors": len(self._errors), "Warnings": 0, "Diagnostics": self._errors}
        return {"IsBuilding": False, "Compilers": [game | counts]}

    def list_scenes(self):
        def keys(tab, type, is_active):
            states = {"IsActive": is_active, "HasUnsavedChanges": tab.is_dirty and type != "Game"}
            return {"Name": tab.name, "ResourcePath": tab.resource, "Type": type, **states}

        kinds = {".scene": "Scene", ".prefab": "Prefab"}
        tabs = [keys(tab, kinds[tab.file.suffix], tab is self._active and not self._play) for tab in self._tabs]
        return {"Scenes": tabs + ([keys(self._active, "Game", True)] if self._play else [])}

    def asset_compile(self, path):
        """A/Mcp/AssetSystem.cs@3059039"""
        self._compiled[path.lower()] = self._file(path).read_bytes()
        return {"Success": True}

    def open_scene(self, path):
        """A/Mcp/SceneFiles.cs@03b3c9f. What is loaded is the compiled file: Resources/ResourceLoader.cs@100b8a7."""
        if self._play or not path.endswith(".scene"):
            raise ValueError("Playing - play_stop first" if self._play else f"'{path}' isn't a scene")
        return self._open(path.lower())

    def _open(self, resource):
        if all(tab.resource != resource for tab in self._tabs):
            file = self._file(resource)
            self._tabs.append(Tab(resource, file, self._compiled.setdefault(resource, file.read_bytes())))
        return self.switch_scene(resource)

    def switch_scene(self, scene):
        """A/Mcp/SceneFiles.cs@03b3c9f"""
        self._active = self._tab(scene)
        return {"Active": self._active.name}

    def close_scene(self, scene, discardChanges=False):
        """A/Mcp/SceneFiles.cs@03b3c9f"""
        if (tab := self._tab(scene)).is_dirty and not discardChanges:
            raise ValueError(f"'{tab.name}' has unsaved changes - save_scene first, or pass discardChanges")
        self._tabs.remove(tab)
        self._selected = []
        self._active = self._active if self._active is not tab else next(iter(self._tabs), None)
        return {"Open": [each.name for each in self._tabs]}

    def save_scene(self):
        tab = self._active
        tab.loaded = self._compiled[tab.resource] = json.dumps(tab.data, indent=2, ensure_ascii=False).encode()
        tab.file.write_bytes(tab.loaded)
        tab.is_dirty = False
        return {"Saved": tab.resource, "HasUnsavedChanges": False}

    def get_game_object(self, id):
        return {"Id": id, "Name": self._object(id)[1]["Name"]}

    def set_game_object(self, id, name):
        tab, found = self._object(id)
        found["Name"], tab.is_dirty = name, True
        return self.get_game_object(id)

    def get_selection(self):
        return {"GameObjects": [self.get_game_object(id) for id in self._selected], "Components": []}

    def set_selection(self, ids):
        self._selected = ids
        return "Selected"

    def get_editor_camera(self):
        return self._camera | {"FieldOfView": 80}

    def set_editor_camera(self, position=None, angles=None):
        self._camera |= {key: value for key, value in (("Position", position), ("Angles", angles)) if value}
        return self.get_editor_camera()

    def editor_camera_screenshot(self, width=1280, height=720):
        return png(width, height)

    def camera_screenshot(self, camera="", width=1280, height=720, includeUi=True):
        return png(width, height)

    def _play_state(self):
        return {"IsPlaying": self._play is not None, "IsPaused": self._play == "paused"}

    def play_start(self):
        """A/Mcp/Play.cs@df4a8a7, as are the next two."""
        return self.play_pause(False)

    def play_pause(self, paused=True):
        self._play = "paused" if paused else "running"
        return self._play_state() | {"Scene": self._active.name}

    def play_stop(self):
        self._play = None
        return self._play_state()

    def find_cars(self, query="", limit=20):
        """What the manual's C# would do. It is offered only while the project declares it."""
        names = [each.get("Name", "") for each in objects_in(self._active.data)]
        cars = [name for name in names if query.lower() in name.lower()]
        return {"Total": len(cars), "Cars": cars[:limit]}


def _parameters(function):
    return function.__code__.co_varnames[1 : function.__code__.co_argcount]


class Editor:
    def __init__(self, project):
        self.tools, self.main_thread = Tools(project), threading.Lock()
        self.instance = {"pid": os.getpid(), "kind": "editor", "project": str(project)}
        self.calls, self.dialogs, self.unanswered = [], [], None

    def serve(self, connection):
        """M/McpPipeServer.cs@64d228b: a message to a line, answered in order."""
        with connection, connection.makefile("rw", encoding="utf-8") as wire:
            for request in map(json.loads, wire):
                if "id" in request:
                    result = self.answer(request["method"], request.get("params", {}))
                    if result is None:
                        return
                    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), file=wire, flush=True)

    def answer(self, method, params):
        """M/McpProtocol.cs@305315e: only a tool's call waits for the main thread."""
        if method == "sbox/instance":
            return self.instance
        if method == "initialize":
            meta = self.instance | {"exchangeDirectory": tempfile.mkdtemp(dir=ENGINE, prefix="exchange")}
            about = {"protocolVersion": "2025-11-25", "serverInfo": {"name": "sbox-editor", "version": "1"}}
            return about | {"capabilities": {"tools": {}}, "_meta": meta}
        if method == "test":
            return {"value": getattr(self, params["name"])(*params["arguments"])}
        with self.main_thread:
            result = self.run(params["name"], params.get("arguments") or {})
        return None if params["name"] == self.unanswered else result

    def run(self, name, arguments):
        """T/ToolRegistry.cs@9d2cb38: a failure is a result, and an unknown argument is one."""
        self.calls.append(name)
        self.dialogs_raised()
        try:
            if name not in self.tools._registry():
                raise ValueError(f"Unknown tool '{name}'")
            value = getattr(self.tools, name)(**arguments)
        except (ValueError, TypeError, StopIteration) as error:
            return {"isError": True, "content": [{"type": "text", "text": str(error)}]}
        if isinstance(value, dict) and value.get("type") == "image":
            return {"content": [value]}
        content = {"content": [{"type": "text", "text": value if isinstance(value, str) else json.dumps(value)}]}
        is_untyped = isinstance(value, str) or name in ("find_cars", "search_tools", "list_toolsets")
        return content if is_untyped else content | {"structuredContent": value}

    # What tests may ask for.

    def dialogs_raised(self):
        """A/Scene/SceneView/SceneViewWidget.Events.cs@9b387b9: a tab whose file changes asks what to do."""
        changed = (tab for tab in self.tools._tabs if not tab.file.exists() or tab.file.read_bytes() != tab.loaded)
        self.dialogs = sorted({*self.dialogs, *(tab.resource for tab in changed)})
        return self.dialogs

    def by_person(self, name, arguments):
        return getattr(self.tools, name)(**arguments)

    def calls_of(self, name):
        return self.calls.count(name)

    def block(self, is_blocked):
        return self.main_thread.acquire() if is_blocked else self.main_thread.release()

    def lose_reply_to(self, name):
        self.unanswered = name

    def claim(self, project):
        self.instance["project"] = project

    def fail_to_compile(self, file, line, message):
        self.tools._errors.append({"Severity": "Error", "Id": "CS1002", "Message": message, "File": file, "Line": line})
        self.tools._log.append(("Compiler", "Warn", f"Error | {message} - {file}:{line - 1},1"))


def editor_main():
    editor = Editor(Path(sys.argv[sys.argv.index("-project") + 1]))
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(ENGINE / f"sbox-mcp-{os.getpid()}"))
        listener.listen()
        print("ready", flush=True)
        while True:
            threading.Thread(target=editor.serve, args=(listener.accept()[0],), daemon=True).start()


def pipe_to(pid):
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(str(ENGINE / f"sbox-mcp-{pid}"))
    except OSError:
        connection.close()
        raise
    return connection


def cli_main():
    """C/Program.cs@305315e"""
    with (ENGINE / "cli.log").open("a") as log:
        print(*sys.argv[1:], file=log)
    if sys.argv[1] == "--list":
        instances = []
        for path in ENGINE.glob("sbox-mcp-*"):
            try:
                with pipe_to(path.name.rpartition("-")[2]) as pipe, pipe.makefile() as wire:
                    pipe.sendall(b'{"jsonrpc":"2.0","id":1,"method":"sbox/instance"}\n')
                    instances.append(json.loads(wire.readline())["result"])
            except OSError:
                continue
        print(json.dumps(instances))
        return
    print(f"sbox-cli: connecting to PID {sys.argv[2]} (attached).", file=sys.stderr)
    pipe = pipe_to(sys.argv[2])

    def relay_input():
        for line in sys.stdin.buffer:
            pipe.sendall(line)
        os._exit(0)

    threading.Thread(target=relay_input, daemon=True).start()
    for line in pipe.makefile("rb"):
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    print("sbox-cli: The instance closed its MCP connection.", file=sys.stderr, flush=True)
    os._exit(1)
