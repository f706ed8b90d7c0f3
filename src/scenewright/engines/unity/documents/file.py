"""A scene, prefab or asset file: its documents, changed in place and written back by splicing."""

import random
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import pairwise

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import (
    LOCAL_REFERENCE,
    PREFAB_INSTANCE,
    SCENE_ROOTS,
    Document,
    local_id,
    references_in,
)
from scenewright.engines.unity.documents.forms import list_components_in_own_form, unknown_forms
from scenewright.engines.unity.documents.integrity import link_faults, refuse_cut_short
from scenewright.engines.unity.documents.sniff import encode, unity_text
from scenewright.engines.unity.documents.writer import WIDTH, Style
from scenewright.errors import BadFile, ToolError
from scenewright.regexes import regex

_HEADER = regex(r"\n--- (?:!u!([0-9]{1,10}) &(-?[0-9]{1,19})( stripped)?[ \t]*(?=\r?\n))?")
_FOLDED = regex(rb",\r?\n +(?:type: [0-9]|guid: \w{32}, type: [0-9])\}")
_UNFOLDED_END = regex(rb", type: [0-9]\}")
_BARE_BRACKETS = regex(rb"propertyPath: [^\n]*\]\r?\n")
_FEW = 32
"""Up to so many documents are looked for one by one. More take one pass over them all."""


class UnityFile:
    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.is_prefab = path.lower().endswith(".prefab")
        self.revision = 0
        """Counts changes, so that whatever was derived from the file can tell that it is stale."""
        self.changed_at: dict[int, int] = {}
        """By fileID, the revision at which a document was last changed, added or removed."""
        self.project_style = Style()
        """What the project's editor would do, for habits that this file shows no example of."""
        self._content = content
        self._saved_revision = 0
        self._changed: dict[Document, None] = {}
        self._removed: set[int] = set()
        self._has_additions = False
        self._saved_order: list[Document] | None = None
        """The documents of the saved bytes, once one of them has been removed."""
        self._dropped: set[Document] = set()
        self._saved_referrers: dict[int, set[int]] = {}
        self._style: Style | None = None
        self._is_sorted: bool | None = None
        text = unity_text(path, content)
        self._prelude, self.order = _split(path, text)
        self.documents = {document.file_id: document for document in reversed(self.order)}
        """By fileID. Where a damaged file repeats an id, the first."""
        refuse_cut_short(self, text)

    @cached_property
    def unknown_forms(self) -> dict[int, str]:
        """By fileID, what makes a document's place in the hierarchy unreadable. It is known before any change."""
        return unknown_forms(self.order)

    def refuse_unknown_forms(self) -> None:
        """Refuse to edit a hierarchy of which a part cannot be read, since nobody can tell what that would do."""
        if self.unknown_forms:
            reason = next(iter(self.unknown_forms.values()))
            raise BadFile(f"{reason} Save the file again in Unity, or restore it from version control.")

    def change(self, document: Document) -> dict[str, Raw]:
        """A document's body, to be changed in place."""
        self.refuse_unknown_forms()
        body = document.body
        self._changed[document] = None
        self.revision += 1
        self.changed_at[document.file_id] = self.revision
        return body

    def new_id(self, *, signed: bool = False) -> int:
        """An unused id of the size that Unity would pick: 31 bits in a scene, 63 elsewhere."""
        highest = 2**31 - 100 if self.path.lower().endswith(".unity") else 2**63 - 100
        while True:
            # Not the shared generator, which a user's tool may have seeded.
            file_id = _IDS.randrange(100_000, highest) * (_IDS.choice((1, -1)) if signed else 1)
            if file_id not in self.documents:
                return file_id

    @staticmethod
    def new_managed_id() -> int:
        """The id of a new [SerializeReference] object. It is random, so as not to clash with an instance's own."""
        return _IDS.randrange(2**60, 2**63 - 100)

    def id_near(self, file_id: int) -> int:
        """The next unused id: in a scene, an object's documents get consecutive ones."""
        if not self.path.lower().endswith(".unity") or not 0 < file_id < 2**63 - 10_000:
            return self.new_id()
        while file_id in self.documents:
            file_id += 1
        return file_id

    def add(
        self,
        class_id: int,
        class_name: str,
        file_id: int,
        body: dict[str, Raw],
        *,
        stripped: bool = False,
        after: Document | None = None,
        like: Document | None = None,
    ) -> Document:
        """Add a document where Unity would put it: by id in a sorted file, else `after` another, else last of its kind.

        A copy passes its original as `like`, to keep the spelling of whatever stays the same.
        """
        self.refuse_unknown_forms()
        newline = self.style.newline
        header = f"--- !u!{class_id} &{file_id}{' stripped' if stripped else ''}{newline}"
        text = like.text.partition("\n")[2].rstrip("\r\n") if like else f"{class_name}: {{}}"
        document = Document(self.path, class_id, file_id, stripped, header + text + newline)
        document.body = body
        self.order.insert(self._place(document, after), document)
        self.documents[file_id] = document
        self._removed.discard(file_id)
        self._has_additions = True
        self.change(document)
        return document

    def remove(self, file_ids: Collection[int]) -> None:
        self.refuse_unknown_forms()
        self._saved_order = self._saved_order or self.order.copy()
        # A document that repeats an id must go too, or it would take the other's place.
        is_quick = len(file_ids) <= _FEW and len(self.order) == len(self.documents)
        for file_id in file_ids:
            document = self.documents.pop(file_id)
            self._changed.pop(document, None)
            self._dropped.add(document)
            if is_quick:
                self.order.remove(document)
        if not is_quick:
            self._dropped.update(each for each in self.order if each.file_id not in self.documents)
            self.order[:] = [each for each in self.order if each.file_id in self.documents]
        self._removed.update(file_ids)
        self.revision += 1
        self.changed_at.update(dict.fromkeys(file_ids, self.revision))

    def referrers(self, file_ids: Collection[int]) -> list[Document]:
        """The documents that hold a local reference to any of these ids."""
        wanted = {str(file_id) for file_id in file_ids}
        likely = self.order
        unknown = set(file_ids) - self._saved_referrers.keys()
        if len(unknown) <= _FEW and len(self.order) == len(self.documents):
            self._saved_referrers |= _referrers_in(self._content, unknown)
            holders = {self.documents.get(each) for file_id in file_ids for each in self._saved_referrers[file_id]}
            likely = list(filter(holders.union(self._changed).__contains__, self.order))
        return [document for document in likely if not wanted.isdisjoint(self._referred(document))]

    def _referred(self, document: Document) -> Iterable[str]:
        if document in self._changed:
            return (str(local_id(found)) for found in references_in(document.body))
        return LOCAL_REFERENCE.findall(document.text)

    @property
    def style(self) -> Style:
        if self._style is None:
            self._style = style_of(self._content, self.project_style)
        return self._style

    def to_bytes(self) -> bytes:
        if self.revision != self._saved_revision:
            self._check_links()
            self._content = self._rendered()
            self._changed.clear()
            self._removed.clear()
            self._dropped.clear()
            self._has_additions, self._saved_order, self._saved_referrers = False, None, {}
            self._saved_revision = self.revision
        return self._content

    def _rendered(self) -> bytes:
        before = self._outdated()
        for document in self._changed:
            list_components_in_own_form(document, self.documents)
            document.render(self.style)
        if before is None:
            return encode(self._text())
        old, position = memoryview(self._content), 0
        parts: list[bytes | memoryview] = []
        for document, saved in before:
            if (start := self._content.find(saved, position)) < 0:
                return encode(self._text())
            parts += old[position:start], encode(document.text) if document in self._changed else b""
            position = start + len(saved)
        return b"".join((*parts, old[position:]))

    def _outdated(self) -> list[tuple[Document, bytes]] | None:
        """The changed and removed documents in order, with their saved bytes, if replacing those is all it takes.

        That is so after most edits, and then the rest need not be joined and encoded again.
        """
        if self._has_additions or (self._removed and not self._content.endswith(b"\n")):
            return None
        outdated: Iterable[Document] = self._changed
        if self._removed or len(self._changed) > 1:
            outdated = filter(self._dropped.union(self._changed).__contains__, self._saved_order or self.order)
        return [(each, encode(each.text)) for each in outdated]

    def _text(self) -> str:
        newline = self.style.newline
        # Only what was last in a file without a final line break lacks one.
        parts = [text if (text := document.text)[-1] == "\n" else text + newline for document in self.order]
        if parts and not self._content.endswith(b"\n"):
            parts[-1] = parts[-1].removesuffix("\n").removesuffix("\r")
        return "".join([self._prelude, *parts])

    def _check_links(self) -> None:
        """A fault that the edits brought in aborts them. One that the file already had is left alone."""
        suspects = [*self._changed, *(self.referrers(self._removed) if self._removed else ())]
        if faults := link_faults(self, suspects):
            before = UnityFile(self.path, self._content)
            if new := faults - link_faults(before, before.order):
                raise ToolError(f"The edit would break {self.path}, so nothing was written: {min(new)}.")

    def _place(self, new: Document, after: Document | None) -> int:
        if self._is_sorted is None:
            ascending = all(a.file_id < b.file_id for a, b in pairwise(self.order))
            self._is_sorted = ascending and not self.is_prefab
        if self._is_sorted:
            return bisect_left(self.order, new.file_id, key=lambda document: document.file_id)
        if after is not None:
            return self.order.index(after) + 1
        if self.is_prefab and new.class_id != PREFAB_INSTANCE:
            instances = (place for place, document in enumerate(self.order) if document.class_id == PREFAB_INSTANCE)
            return next(
                (place for place in instances if place or self.order[0].class_name != "Prefab"), len(self.order)
            )
        return len(self.order) - (bool(self.order) and self.order[-1].class_id == SCENE_ROOTS)


_IDS = random.Random()


def _referrers_in(content: bytes, file_ids: Collection[int]) -> dict[int, set[int]]:
    """For each id, those of the documents whose text may refer to it."""
    found: dict[int, set[int]] = {file_id: set() for file_id in file_ids}
    pattern = rb"\{fileID: (%b)\}" % b"|".join(b"%d" % each for each in file_ids)
    holder = searched = 0
    for reference in re.finditer(pattern, content) if file_ids else ():
        if (start := content.rfind(b"\n--- ", searched, reference.start())) >= 0:
            header = _HEADER.match(content[start : content.find(b"\n", start + 1) + 1].decode("latin-1"))
            holder = int(header[2] or 0) if header else 0
        searched = reference.start()
        found[int(reference[1])].add(holder)
    return found


def _split(path: str, text: str) -> tuple[str, list[Document]]:
    """The text before the first document, and the documents."""
    documents = []
    end = len(text)
    for header in reversed(list(_HEADER.finditer(text))):
        start = header.start() + 1
        if header[1] is None:
            line = text.count("\n", 0, start) + 1
            what = "damaged" if text.find("\n", start) >= 0 else "cut short"
            raise BadFile(f"{path} is {what}: line {line} is no document header. Restore it from version control.")
        documents.append(Document(path, int(header[1]), int(header[2]), bool(header[3]), text[start:end]))
        end = start
    return text[:end], documents[::-1]


def style_of(content: bytes, fallback: Style) -> Style:
    folds = fallback.folds_flow
    if _FOLDED.search(content):
        folds = True
    elif any(end.start() - content.rfind(b"\n", 0, end.start()) > WIDTH for end in _UNFOLDED_END.finditer(content)):
        folds = False
    quotes = b"propertyPath: '" in content or (fallback.quotes_brackets and not _BARE_BRACKETS.search(content))
    is_crlf = b"\r" in content and content.count(b"\r\n") * 2 > content.count(b"\n")
    return Style("\r\n" if is_crlf else "\n", folds, quotes)
