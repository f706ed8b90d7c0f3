"""The component classes that a project can use: those in its code, the catalogue's, and any that its files hold."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.catalogue import ComponentClass
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.values.asset_paths import AssetPaths
from scenewright.errors import InvalidArgument, NotFound, ToolError, listing, suggest
from scenewright.regexes import regex
from scenewright.store.files import Files

if TYPE_CHECKING:
    from scenewright.engines.sbox.scripts.analysis import Analysis
    from scenewright.formats.csharp.codebase import Codebase

_HEADER = regex(
    rb'"__type":\s*"([^"\\]+)"(?:,\s*"(?:__guid|__enabled|Flags)":\s*[^,}\s]+)*(?:,\s*"__version":\s*([0-9]{1,9}))?'
)


class Classes:
    def __init__(self, files: Files, assets: AssetPaths, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._files = files
        self._assets = assets
        self._seen: dict[str, ComponentClass] = {}
        self._seen_in_epoch: int | None = None

    @cached_property
    def code(self) -> "Codebase":
        from scenewright.engines.sbox.scripts.code_files import open_code

        return open_code(self._files, self._warn)

    @cached_property
    def analysis(self) -> "Analysis":
        from scenewright.engines.sbox.scripts.analysis import Analysis

        return Analysis(self.code)

    def of(self, component: Node) -> ComponentClass:
        name = component.full_type
        built_in = catalogue.built_in(name)
        if built_in and built_in.full_name == name and built_in.had_bare_name:
            return built_in
        # A game may declare a class of the same full name as one that the engine has gained since.
        own = self.analysis.of(name.replace("+", ".")) or self._moved(name)
        if not own and built_in and built_in.full_name == name:
            return built_in
        if not own and component.current_type != component.type:
            return catalogue.built_in(component.current_type) or ComponentClass(name)
        return own or (built_in if built_in and _is_old_built_in(component, built_in) else ComponentClass(name))

    def declaring_all(self, component: Node) -> str:
        """The C# file of a component's class, if the code tells for certain which properties the engine loads."""
        known = self.of(component)
        # The engine's classes may have gained properties since the catalogue, and an upgrader may read any old one.
        is_all_own = not any(name != "Component" and catalogue.built_in(name) for name in known.bases)
        return (
            known.path if is_all_own and not known.gap and component.data.get("__version", 0) == known.version else ""
        )

    def bases_of(self, component: Node) -> tuple[str, ...]:
        """With the names that the engine now has for a class that is saved by a bare or an old one."""
        known = self.of(component)
        if not known.path and component.is_old and (built_in := catalogue.built_in(known.name)):
            known = known if built_in.had_bare_name else built_in
        return known.bases if known.full_name == component.full_type else (known.full_name, known.name, *known.bases)

    def names(self) -> list[str]:
        own = (each.full_name for each in self.analysis.derived(catalogue.is_component) if not each.is_abstract)
        return sorted({*catalogue.built_in_names(), *own, *self._in_files()})

    def resource(self, extension_or_name: str) -> ComponentClass | None:
        """A GameResource class of the project or a library, by its files' extension or its name."""
        wanted = extension_or_name.casefold().lstrip(".")
        every = [each for each in self.analysis.derived(catalogue.RESOURCE.__eq__) if each.extension]
        by_extension = [each for each in every if each.extension == wanted]
        by_name = [each for each in every if wanted in (each.name.casefold(), each.full_name.casefold())]
        return next(iter(by_extension or by_name), None)

    def companion(self, type: ComponentClass, name: str) -> ComponentClass:
        """The class that one of `type.requires` means."""
        if name in type.own_companions:
            return self.named(type.own_companions[name])
        return catalogue.built_in(name) or self.named(name)

    def _moved(self, name: str) -> ComponentClass | None:
        """Old files save any class by its bare name, which the engine still follows."""
        found = [] if "." in name or catalogue.saved_as(name) else self.analysis.named(name)
        return found[0] if len(found) == 1 and found[0].name == name else None

    def _own(self, name: str) -> ComponentClass | None:
        found = [each for each in self.analysis.named(name) if "Component" in each.bases]
        if len(found) > 1:
            choices = " or ".join(each.full_name for each in found)
            raise InvalidArgument(f"'{name}' could mean {choices}. Use the full name.")
        return next(iter(found), None)

    def named(self, name: str) -> ComponentClass:
        """A class by its short or full name, in any case. The project's own class comes before the engine's."""
        known = catalogue.built_in(name)
        if not (known and known.had_bare_name and name == known.full_name) and (own := self._own(name)):
            return own
        known = known or next(map(catalogue.built_in, _matching(name, catalogue.built_in_names())), None)
        # Without the game's code, only its files tell that it has a Door or a Button of its own.
        seen = {} if known and (known.had_bare_name or name == known.full_name) else self._in_files()
        found = [name] if name in seen else _matching(name, list(seen))
        if known and not found:
            if not known.is_abstract:
                return known
            every = filter(None, map(catalogue.built_in, catalogue.built_in_names()))
            kinds = listing((each.full_name for each in every if known.name in each.bases), 20)
            raise InvalidArgument(f"{known.name} is abstract. Use one of {kinds or 'your own classes'}.")
        if len(found) > 1:
            raise InvalidArgument(f"'{name}' could mean {' or '.join(found)}. Use the full name.")
        if not found and self.resource(name):
            raise InvalidArgument(f"{name} is a GameResource, not a component. create_asset makes one.")
        if not found:
            short = (full.rpartition(".")[2] for full in self.names())
            raise NotFound(
                f"No component type '{name}' is the engine's or in any scene or prefab, nor in the project's "
                f"code.{suggest(name, short)}"
            )
        return seen[found[0]]

    def _in_files(self) -> dict[str, ComponentClass]:
        if self._seen_in_epoch != self._files.epoch:
            versions: dict[str, int] = {}
            for path in self._assets.every(".scene", ".prefab"):
                try:
                    content = self._files.read(path)
                except ToolError:
                    continue
                for saved_name, version in _HEADER.findall(content):
                    name = saved_name.decode(errors="replace")
                    versions[name] = max(versions.get(name, 0), int(version or 0))
            self._seen = {
                name: ComponentClass(name, version=version)
                for name, version in versions.items()
                if not (known := catalogue.built_in(name)) or not (known.had_bare_name or known.full_name in versions)
            }
            self._seen_in_epoch = self._files.epoch
        return self._seen


def _is_old_built_in(component: Node, built_in: ComponentClass) -> bool:
    """Whether a bare name means the engine's class. It does only in old files; elsewhere it is the project's class."""
    *_, component = component.sources()
    if not built_in.had_bare_name or not component.is_old:
        return False
    keys = [key for key in component.data if not key.startswith("__")]
    return 2 * sum(key in built_in.fields for key in keys) >= len(keys)


def _matching(name: str, full_names: list[str]) -> list[str]:
    wanted = name.casefold()
    return [full for full in full_names if wanted in (full.casefold(), full.rpartition(".")[2].casefold())]
