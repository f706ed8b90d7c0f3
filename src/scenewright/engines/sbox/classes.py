"""The component classes that a project can use: the catalogue's, and those that its files already hold."""

import re

from scenewright.engines.sbox.assets import AssetPaths
from scenewright.engines.sbox.fields import catalogue
from scenewright.engines.sbox.fields.catalogue import ComponentClass
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.errors import InvalidArgument, NotFound, ToolError, suggest
from scenewright.store.files import Files

_HEADER = re.compile(
    rb'"__type":\s*"([^"\\]+)"(?:,\s*"(?:__guid|__enabled|Flags)":\s*[^,}\s]+)*(?:,\s*"__version":\s*([0-9]{1,9}))?'
)


class Classes:
    def __init__(self, files: Files, assets: AssetPaths) -> None:
        self._files = files
        self._assets = assets
        self._seen: dict[str, ComponentClass] = {}
        self._seen_in_epoch: int | None = None

    def of(self, component: Node) -> ComponentClass:
        built_in = catalogue.built_in(component.full_type)
        if built_in and (built_in.full_name == component.full_type or _is_old_built_in(component, built_in)):
            return built_in
        return ComponentClass(component.full_type)

    def names(self) -> list[str]:
        return sorted({*catalogue.built_in_names(), *self._in_files()})

    def named(self, name: str) -> ComponentClass:
        """By its short or full name, in any case."""
        if found := _matching(name, catalogue.built_in_names()):
            built_in = catalogue.built_in(found[0])
            assert built_in is not None
            return built_in
        if base := catalogue.built_in(name):
            kinds = [full for full in catalogue.built_in_names() if base.name in self.named(full).bases]
            raise InvalidArgument(f"{base.name} is abstract. Use one of {', '.join(kinds)}.")
        seen = self._in_files()
        found = [name] if name in seen else _matching(name, list(seen))
        if len(found) > 1:
            raise InvalidArgument(f"'{name}' could mean {' or '.join(found)}. Use the full name.")
        if not found:
            short = (full.rpartition(".")[2] for full in self.names())
            raise NotFound(
                f"No component type '{name}' is in the catalogue or in any scene or prefab.{suggest(name, short)}"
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
                if not catalogue.built_in(name) and catalogue.NAMESPACE + name not in versions
            }
            self._seen_in_epoch = self._files.epoch
        return self._seen


def _is_old_built_in(component: Node, built_in: ComponentClass) -> bool:
    """Only old files save the engine's classes by bare names. Elsewhere that is a project's class of the same name."""
    while component.source is not None:
        component = component.source
    if not built_in.had_bare_name or "__version" in component.object.data:
        return False
    keys = [key for key in component.data if not key.startswith("__")]
    return 2 * sum(key in built_in.fields for key in keys) >= len(keys)


def _matching(name: str, full_names: list[str]) -> list[str]:
    wanted = name.casefold()
    return [full for full in full_names if wanted in (full.casefold(), full.rpartition(".")[2].casefold())]
