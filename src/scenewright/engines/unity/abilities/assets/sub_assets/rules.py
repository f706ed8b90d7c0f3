"""What one kind of asset asks for beyond the lists that `ownership.SLOTS` declares."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.fields.asset_holders import document_properties
from scenewright.engines.unity.fields.pipeline import pipeline_package
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.project.ownership import Ownership, Part
from scenewright.engines.unity.scripts import ObjectClass, is_a
from scenewright.engines.unity.scripts.classes import full_name
from scenewright.errors import InvalidArgument
from scenewright.frozen import frozen
from scenewright.scene.records import Change, Field
from scenewright.values import Json


@frozen
class Borrowed:
    """A property that the editor shows on a part, though another object of the file saves it.

    Each function takes what follows the property's name, such as `.x`, which is mostly empty.
    """

    read: Callable[[str], Field]
    write: Callable[[str, Json], Change]


class Rules:
    """The rules of an asset that has none of its own."""

    bookkeeping: tuple[str, ...] = ()
    """Keys that tie the parts together, which only these rules write."""

    def __init__(self, project: Project, path: str) -> None:
        self.project = project
        self.path = path

    def tree(self) -> Ownership:
        return self.project.contents.ownership(self.path)

    def class_of(self, part: Part) -> ObjectClass:
        return self.project.scripts.class_of(part.document)

    def saved(self, part: Part) -> Properties:
        return document_properties(self.project, self.path, part.document)

    def change(self, part: Part) -> dict[str, Raw]:
        """A part's body, to be changed in place."""
        file = self.project.edit(self.path)
        return file.change(file.documents[part.id])

    def find_class(self, type: str, owner: Part) -> ObjectClass:
        """The class that a caller means for a new part. Three packages have a Bloom, and only one of them will do."""
        scripts = self.project.scripts
        fitting = [each for each in scripts.packages.named(type) if not each.why_absent and self._can_hold(each)]
        if len(fitting) > 1:
            fitting = [each for each in fitting if each.package == pipeline_package(self.project)]
        if len(fitting) != 1:
            return scripts.find(type)
        with suppress(InvalidArgument):
            if self._can_hold(known := scripts.find(type)):
                return known
        return scripts.find(full_name(fitting[0]))

    def usual_owner(self, known: ObjectClass, owner: Part) -> Part:
        """Where a part goes that was addressed to `owner`."""
        return owner

    def refuse_placing(self, known: ObjectClass, owner: Part) -> None:
        """Raise if the owner has a slot for the class and still cannot hold it."""

    def refuse_removal(self, part: Part) -> None:
        """Raise if the asset cannot do without the part."""

    def complete(self, part: Part, given: Mapping[str, Json]) -> None:
        """Finish a new part. `given` are the properties that the caller is about to set."""

    def forget(self, parts: Sequence[Part]) -> None:
        """Take out what the rest of the file says of parts that are about to go."""

    def settle(self, owner: Part) -> None:
        """Work out again what follows from an owner's list, after a change to it."""

    def borrowed(self, part: Part) -> Mapping[str, Borrowed]:
        return {}

    def _can_hold(self, known: ObjectClass) -> bool:
        return any(is_a(known, slot.holds) for slot in self.tree().slots)
