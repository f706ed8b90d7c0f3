"""Which paths tools may write."""

import re
import unicodedata

from scenewright.errors import Forbidden, InvalidArgument
from scenewright.regexes import regex
from scenewright.store.files import Layout

CODE_EXTENSIONS = frozenset(
    {
        *("cs", "razor", "cshtml", "js", "mjs", "cjs", "boo", "py", "pyc", "pyw", "pyd", "pth"),
        *("asmdef", "asmref", "rsp", "csproj", "sln", "slnx", "props", "targets"),
        *("c", "cc", "cpp", "cxx", "h", "hpp", "m", "mm", "swift", "java", "kt", "gradle", "jslib", "jspre"),
        *("dll", "winmd", "so", "dylib", "a", "lib", "bc", "wasm", "jar", "aar"),
        *("bundle", "framework", "xcframework", "plugin", "androidlib"),
        *("exe", "com", "msi", "scr", "lnk", "bat", "cmd", "ps1", "vbs", "sh", "command"),
    }
)
"""What an engine, a build or a double click would compile, load or run."""
_SCRIPT_EXTENSIONS = frozenset({"cs", "razor", "asmdef", "asmref"})
"""The code that may move. What a plugin or a file of compiler options does depends on its name and place."""

_FORBIDDEN_CHARACTER = regex(r'[<>:"|?*\\\x00-\x1f\ud800-\udfff]')
_DEVICE = regex(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE)
_VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".plastic"})
_LONGEST_NAME = 255
_NOT_TEXT = regex(r"[\x00\ud800-\udc7f\udd00-\udfff]")  # The surrogates left out stand for undecodable bytes.
_BUNDLE = regex(r"\.(bundle|framework|plugin|app)/", re.IGNORECASE)
DEEPEST = 100


def split(path: str) -> tuple[str, str]:
    """A path's folder and its name."""
    folder, _, name = path.rpartition("/")
    return folder, name


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_at_or_below(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def folded(name: str) -> str:
    """A name in a form that is equal for names that Windows or macOS take for one."""
    return unicodedata.normalize("NFC", name).lower()


def extension_of(path: str) -> str:
    _, dot, extension = split(path)[1].rpartition(".")
    return extension.lower() if dot else ""


def is_code(path: str) -> bool:
    # Windows drops trailing dots and spaces, so "a.cs." is a.cs there.
    _, dot, extension = split(path)[1].rstrip(". ").rpartition(".")
    # A macOS plugin is a folder, and its program is the file in it that has no extension.
    return extension.lower() in CODE_EXTENSIONS if dot else bool(_BUNDLE.search(path))


def is_no_file_on_windows(name: str) -> bool:
    """Whether, on Windows, a name leads to a device or into another file's hidden stream."""
    return ":" in name or bool(_DEVICE.match(name))


def check_shape(path: str) -> None:
    if found := _NOT_TEXT.search(path):
        raise InvalidArgument(f"The path {path[:200]!r} holds {found.group()!r}, which no path can.")
    if path.count("/") + path.count("\\") >= DEEPEST:
        raise InvalidArgument(f"The path {path[:200]!r} is past the limit of {DEEPEST} folders deep.")


def check_place(path: str, layout: Layout, *, moving: bool = False) -> None:
    """Refuse a path that is not an asset, part of an embedded package or a setting; nor, if `moving`, among scripts."""
    names = path.lower().split("/")
    if (
        not {"", ".", ".."}.isdisjoint(names)
        or not _VERSION_CONTROL.isdisjoint(names)
        or f"{path}/".lower().startswith(f"{layout.state_folder}/".lower())
        or not (layout.is_writable(path) or (moving and layout.script_area(path)))
    ):
        raise Forbidden(f"Tools may not change '{path}'. They write only {layout.writable_hint}.")


def check_not_code(path: str) -> None:
    if is_code(path):
        raise Forbidden(
            f"{path} would be code or a plugin, which Scenewright never writes: leave to edit is not leave to run "
            "code. Write it with your own file tools."
        )


def is_unwritable(path: str, layout: Layout) -> bool:
    return is_code(path) or not layout.is_writable(path)


def check_move(path: str, new_path: str, layout: Layout) -> None:
    """Refuse a move of an unwritable file that could make code, or change whether or with what rights it runs."""
    if is_code(path) and extension_of(path) not in _SCRIPT_EXTENSIONS:
        raise Forbidden(
            f"{path} is a plugin, or code other than a C# script, and Scenewright cannot tell what would run after a "
            "move. Move it with your own file tools, and take any .meta file along."
        )
    if extension_of(path) != extension_of(new_path) or not is_code(path):
        check_not_code(new_path)
    area, new_area = layout.script_area(path), layout.script_area(new_path)
    if area is None or area != new_area:
        raise Forbidden(
            f"{path} lies {area or 'apart from scripts'}, and {new_path} would lie {new_area or 'elsewhere'}. That "
            "changes what runs, and leave to edit is not leave to run code. Move it with your own file tools."
        )


def check_new_name(path: str) -> None:
    """Refuse a name that Windows cannot hold, on every system, because projects are shared."""
    name = split(path)[1]
    if found := _FORBIDDEN_CHARACTER.search(name):
        fault = f"holds {found.group()!r}, which Windows forbids"
    elif name.endswith((".", " ")):
        fault = "ends in a dot or a space, which Windows forbids"
    elif _DEVICE.match(name):
        fault = "is one that Windows keeps for a device"
    elif len(name.encode()) > _LONGEST_NAME:
        fault = f"is longer than {_LONGEST_NAME} bytes"
    else:
        return
    raise InvalidArgument(f"The name {name[:80]!r} {fault}. Choose another.")
