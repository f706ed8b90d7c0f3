"""Reading and writing the versions of a Unity file that are being merged."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, final

from scenewright.engines.unity.abilities.merging import clashes, ids, root_order, rules
from scenewright.engines.unity.abilities.merging.records import (
    ADDED_COMPONENTS,
    ADDED_OBJECTS,
    ADDITIONS,
    PRELUDE,
    UnityRecord,
    each_of,
    placed_by,
    unity,
)
from scenewright.engines.unity.documents.data import Flow, Raw, clone, is_reference, reference
from scenewright.engines.unity.documents.document import GAME_OBJECT, SCENE_ROOTS, Document, local_id
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.forms import list_components_in_own_form, unknown_forms
from scenewright.engines.unity.documents.sniff import decode, encode
from scenewright.engines.unity.documents.writer import Style
from scenewright.errors import BadFile
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import (
    Clash,
    Dialect,
    Keys,
    Label,
    Membership,
    Merging,
    Record,
    Three,
    Version,
)

if TYPE_CHECKING:
    from scenewright.engines.unity.engine import UnityEngine

_SCRIPT = 11500000
_HEADER = regex(r"--- !u!([0-9]+) &(-?[0-9]+)( stripped)?")


@final
class UnityMerging(Merging):
    def __init__(self, engine: "UnityEngine") -> None:
        self._engine = engine

    def dialect(self, path: str) -> Dialect:
        return UnityDialect(path, self._script_name)

    def _script_name(self, guid: str) -> str | None:
        from scenewright.engines.unity import catalogue  # git's driver, which has no project, does without it.

        if known := catalogue.by_script(guid, _SCRIPT):
            return known.name
        path = self._engine.project.index.path_of(guid) or ""
        return path.rpartition("/")[2].removesuffix(".cs") if path.endswith(".cs") else None


@final
class UnityDialect(Dialect):
    def __init__(self, path: str, script_name: Callable[[str], str | None] = lambda _guid: None) -> None:
        self._path, self._script_name = path, script_name
        self._records: dict[str, UnityRecord] = {}
        """By text, so that versions share what they have not changed."""
        self._children: set[str] = set()
        """What any version lists as a child. Only that tells which stripped Transform is its instance's root."""
        self._style = Style()
        self._ends_with_newline: bool | None = None

    def read(self, content: bytes) -> Version:
        """The first version that is read sets the style of all that is written."""
        file = UnityFile(self._path, content)
        if self._ends_with_newline is None:
            self._ends_with_newline, self._style = content.endswith(b"\n"), file.style
        if not file.order:
            raise BadFile(f"{self._path} holds no object.")
        if not content.endswith(b"\n"):
            file.order[-1].text += self._style.newline
        if repeated := next((each for each in file.order if file.documents[each.file_id] is not each), None):
            raise BadFile(f"{self._path} has the id &{repeated.file_id} twice, as a bad merge can leave it.")
        for reason in unknown_forms(each for each in file.order if each.text not in self._records).values():
            raise BadFile(reason)
        version: Version = {PRELUDE: self.record(PRELUDE, decode(content[: content.find(b"\n--- ") + 1]))}
        for document in file.order:
            if document.text not in self._records:
                self._remember(str(document.file_id), document)
            version[str(document.file_id)] = self._records[document.text]
        if len(version) == len(file.order):
            raise BadFile(f"{self._path} has a document with the id 0.")
        return version

    def record(self, id: str, text: str) -> UnityRecord:
        if text not in self._records:
            self._remember(id, self._document(text))
        return self._records[text]

    def _remember(self, id: str, document: Document) -> None:
        self._records[document.text] = record = UnityRecord(id, document, self._style)
        for name in ("m_Children", ADDED_OBJECTS):
            self._children.update(record.listings.get(name, ()))

    def _document(self, text: str) -> Document:
        class_id, file_id, stripped = header.groups() if (header := _HEADER.match(text)) else ("0", "0", None)
        return Document(self._path, int(class_id), int(file_id), bool(stripped), text)

    def write(self, version: Version) -> bytes:
        text = "".join(record.text for record in version.values())
        return encode(text if self._ends_with_newline else text.removesuffix("\n").removesuffix("\r"))

    def renumbering(self, versions: Three[Version]) -> tuple[Version, list[str]]:
        new, taken = ids.new_ids(versions)
        if not new:
            return versions.theirs, []
        records = [self.record(new.get(id, id), ids.with_ids(each.text, new)) for id, each in versions.theirs.items()]
        if _is_sorted(versions.theirs):
            records[1:] = sorted(records[1:], key=lambda each: int(each.id))
        notes = [
            f"Both sides used the id {id}, so their {label.component or 'object'} {label.object} is now {new[id]}. "
            "A reference to it from another file must be set again."
            for id in taken
            if (label := self.label(versions.theirs, id))
        ]
        return {record.id: record for record in records}, notes

    def memberships(self, version: Version) -> Iterator[Membership]:
        records = each_of(version)
        roots = next((each.id for each in reversed(records) if each.class_id == SCENE_ROOTS), None)
        tops = {each.parent: each.id for each in records if each.is_proxy and each.id in self._children}
        for record in records:
            if record.owner and not record.is_proxy:
                yield from _listed_by(version, record.owner, record.id, "m_Component", ADDED_COMPONENTS)
            if not (record.is_transform or record.is_instance):
                continue
            if record.parent is None and roots:
                yield roots, "m_Roots", record.id
            elif record.parent:
                member = tops.get(record.id, record.id)
                yield from _listed_by(version, record.parent, member, "m_Children", ADDED_OBJECTS)

    def with_listing(self, version: Version, id: str, listing: str, members: Sequence[str]) -> Record:
        def change(body: dict[str, Raw]) -> None:
            holder = body["m_Modification"] if listing in ADDITIONS else body
            rule = next(rule for (_, name), rule in rules.LISTS.items() if name == listing)
            saved = {rule.key(entry): entry for entry in holder[listing] or ()}
            holder[listing] = [saved.get(member) or _entry(version, listing, member) for member in members]

        return self._changed(version[id], change, version)

    def without_references(self, record: Record, gone: Collection[str]) -> Record:
        class_name = self._document(record.text).class_name

        def is_gone(item: Raw, name: str) -> bool:
            rule = rules.LISTS.get((class_name, name))
            return rule is not None and name != "RefIds" and rule.key(item) in gone

        def cleared(value: Raw, name: str) -> Raw:
            if is_reference(value):
                return reference() if str(local_id(value)) in gone else value
            if isinstance(value, list):
                return [cleared(item, "") for item in value if not is_gone(item, name)]
            if isinstance(value, dict):
                return type(value)({key: cleared(member, key) for key, member in value.items()})
            return value

        return self._changed(record, lambda body: body.update(cleared(body, "")), {})

    def _changed(self, record: Record, change: Callable[[dict[str, Raw]], None], version: Version) -> Record:
        document = self._document(record.text)
        change(document.body)
        if document.class_id == GAME_OBJECT:
            list_components_in_own_form(document, {int(each.id): each.document for each in each_of(version)})
        document.render(self._style)
        return self.record(record.id, document.text)

    def are_rivals(self, versions: Three[Version], ours: Record, theirs: Record) -> bool:
        assert isinstance(ours, UnityRecord) and isinstance(theirs, UnityRecord)
        return clashes.are_rivals(versions, ours, theirs, is_prefab=self._path.lower().endswith(".prefab"))

    def clashes(self, versions: Three[Version]) -> Iterable[Clash]:
        return (*clashes.clashes(versions), *root_order.order_clashes(versions))

    def finished(self, merged: Version, versions: Three[Version]) -> Version:
        merged = merged | {id: self.record(id, text) for id, text in root_order.renumbered(merged, versions)}
        is_sorted = _is_sorted(versions.ours) and _is_sorted(versions.theirs)

        def place(record: UnityRecord) -> tuple[bool, bool, int]:
            return record.id != PRELUDE, record.class_id == SCENE_ROOTS, int(record.id) if is_sorted else 0

        return {record.id: record for record in sorted(each_of(merged), key=place)}

    def label(self, version: Version, id: str) -> Label:
        record = unity(version, id)
        assert record is not None
        script = record.script and self._script_name(record.script.partition(":")[0])
        kind = script or record.document.class_name or "The file's first lines"
        if not record.is_in_hierarchy:
            return Label(f"{kind} {record.name}".strip(), id)
        holder = placed_by(version, id if record.is_proxy else record.owner or id) or record
        names: list[str] = []
        current: UnityRecord | None = holder
        while current and len(names) < len(version):
            if current.is_instance:
                names.append(ids.instance_name(current) or f"Prefab instance {current.id}")
                above = placed_by(version, current.parent or "")
            else:
                names.append(current.name)
                transform = unity(version, current.parent)
                above = transform and placed_by(version, transform.parent or "")
            current = unity(version, above.owner) if above and above.is_transform else above
        label = Label("/" + "/".join(reversed(names)), holder.id)
        return label._replace(component=kind, component_id=id) if record.owner else label

    def property_name(self, keys: Keys) -> str:
        if keys[:-1] == rules.OVERRIDES:
            target, _, path = keys[-1].partition(" ")
            return f"{path} of &{target.rpartition(':')[2]}"
        return ".".join(keys)


def _is_sorted(version: Version) -> bool:
    return all(int(one) < int(after) for one, after in pairwise(list(version)[1:]))


def _listed_by(version: Version, holder_id: str, member: str, own: str, added: str) -> Iterator[Membership]:
    """What hangs from an object in an instance is listed by that instance, if its editor was new enough."""
    if holder := placed_by(version, holder_id):
        name = added if holder.is_instance else own
        if name in holder.listings:
            yield holder.id, name, member


def _entry(version: Version, listing: str, id: str) -> Raw:
    if listing != "m_Roots" and (instance := unity(version, id)) and instance.is_instance:
        raise BadFile(f"The parent of the prefab instance &{id} would not list it.")
    if listing not in ADDITIONS:
        return {"component": reference(id)} if listing == "m_Component" else reference(id)
    member = placed_by(version, id)
    proxy = member and unity(version, member.parent)
    target = clone(proxy.document.get("m_CorrespondingSourceObject")) if proxy else Flow(fileID="0")
    return {"targetCorrespondingSourceObject": target, "insertIndex": "-1", "addedObject": reference(id)}
