"""An object's properties by their saved names and by the API's. What is asked for by the API's has its form too."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.fields.api_names import min_max
from scenewright.engines.unity.fields.api_names.forms import MEMBER_NAMES, api_value, form_of
from scenewright.engines.unity.fields.api_names.table import UNPREFIXED, Group, Member, groups_of, named
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.fields.scalars import scalar_text
from scenewright.engines.unity.fields.showing import show
from scenewright.engines.unity.scripts import PackageClass
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.overrides import property_path
from scenewright.errors import InvalidArgument, NotFound, listing, suggest
from scenewright.frozen import frozen
from scenewright.scene.properties import Step, edited_list, match_member, parse_property, plain_name
from scenewright.scene.records import Change, Field, FieldKind, ListEdit
from scenewright.values import Json
from scenewright.values.scalars import quoted, unwrap

_MULTIPLIER = "multiplier"


@frozen
class _Target:
    """What one of the API's names means."""

    name: str
    path: str
    """The saved property that holds it."""
    inside: tuple[Step, ...] = ()
    """The way on from there, through the members of a form."""
    member: Member | None = None


class ApiProperties(Properties):
    @cached_property
    def _groups(self) -> Sequence[Group]:
        known = self._holder.known
        return (
            groups_of(known.name)
            if isinstance(known, PackageClass) or (isinstance(known, UnityClass) and not known.script)
            else ()
        )

    def fields(self) -> list[Field]:
        names = {group.saved: group.names[0] for group in self._groups}
        fields = super().fields()
        return [replace(f, notes={**f.notes, "apiName": names[f.name]}) if f.name in names else f for f in fields]

    def groups(self) -> list[Field]:
        """Each group of the API's names that this object has, with its members as the value."""
        groups = (group for group in self._groups if group.saved and self._saved(group.saved))
        return [self._read_group(group) for group in groups]

    def serialized_name(self, property: str) -> str | None:
        if (name := super().serialized_name(property)) or not self._groups:
            return name
        group, member, _ = self._in_table(parse_property(property))
        path = group and (group.item.list if group.item else member.path_in(group.saved) if member else group.saved)
        return super().serialized_name(path) if path else None

    def read(self, property: str) -> Field:
        found = self._locate(property)
        if found is None:
            return super().read(property)
        return self._read_group(found) if isinstance(found, Group) else self._read(found)

    def write(self, property: str, value: Json, value_type: str | None) -> Change:
        found = self._locate(property, adds=True)
        if isinstance(found, Group):
            return self._write_group(found, unwrap(value))
        write = super().write
        if found is None:
            return self._in_step(property, value, lambda: write(property, value, value_type))
        old = self._read(found)
        if found.inside:
            value = self._nested(found, value)
        elif found.member and found.member.enum:
            value = int(scalar_text(value, str(old.value["value"]), found.member.enum))
        if self._saved(found.path) is None:
            *steps, index = parse_property(found.path)
            change = super().edit_list(property_path(steps), ListEdit("insert", int(index), [value]))
        else:
            change = self._in_step(found.path, value, lambda: write(found.path, value, value_type))
        return self._changed(found, old, change)

    def edit_list(self, property: str, edit: ListEdit) -> Change:
        found = self._locate(property)
        if found is None:
            return super().edit_list(property, edit)
        old = self.read(property)
        if isinstance(found, Group) or not isinstance(old.value, list):
            raise InvalidArgument(f"{old.name} is not a list.")
        if found.inside:
            return self.write(property, edited_list(old.value, edit, edit.values), None)
        return self._changed(found, old, super().edit_list(found.path, edit))

    # Finding what a name means

    def _locate(self, property: str, *, adds: bool = False) -> _Target | Group | None:
        """None for a saved name, which always wins."""
        steps = parse_property(property)
        may_be_form = any(isinstance(step, str) and plain_name(step) in MEMBER_NAMES for step in steps[1:])
        is_size = property.endswith(".Array.size")
        group, member, rest = self._in_table(steps) if self._groups and not self._top_steps(steps[0]) else (None,) * 3
        if group is None or rest is None:
            return self._in_form(steps, property_path(steps)) if may_be_form and not is_size else None
        place = self._place_of(group, adds)
        if member is None:
            return group
        path, name = member.path_in(place), property_path([group.name_of(member), *rest])
        if self._saved(path.rpartition("[")[0] if path.endswith("]") else path) is None:
            raise self._lacks(group.name_of(member))
        if is_size:
            raise InvalidArgument(f"Change the length of {group.name_of(member)} with edit_list.")
        steps = [*parse_property(path), *rest]
        found = self._in_form(steps, name) or _Target(name, property_path(steps))
        return replace(found, member=member if not rest or member.unit else None)

    def _in_table(self, steps: Sequence[Step]) -> tuple[Group | None, Member | None, Sequence[Step] | None]:
        group = named(steps[0], self._groups)
        if group and len(steps) == 1:
            return group, None, ()
        is_prefixed = group is not None
        if (group := group or named(UNPREFIXED, self._groups)) is None:
            return None, None, None
        name, *rest = steps[is_prefixed:]
        if member := named(name, group.members):
            return group, member, rest
        # Beside each of its curves, the API has a property for the multiplier alone.
        if member := named(plain_name(str(name)).removesuffix(_MULTIPLIER), group.members):
            return group, member, [_MULTIPLIER, *rest]
        if is_prefixed:
            names = [each.names[0] for each in group.members]
            hint = suggest(str(name), names) or f" It has: {listing(names, 50)}."
            raise NotFound(f"{group.names[0]} of {self._holder.label()} has no '{name}'.{hint}")
        if owners := [each.name_of(found) for each in self._groups if (found := named(name, each.members))]:
            raise NotFound(f"{self._holder.label()} has no property '{name}'. Name its module: {listing(owners)}.")
        return None, None, None

    def _in_form(self, steps: Sequence[Step], name: str) -> _Target | None:
        for length, step in enumerate(steps[1:], 1):
            if isinstance(step, str) and plain_name(step) in MEMBER_NAMES:
                saved = self._saved(property_path(steps[:length]))
                form = saved and form_of(saved.value)
                if saved and form and not match_member(step, saved.value) and match_member(step, form.members):
                    return _Target(name, saved.name, tuple(steps[length:]))
        return None

    def _place_of(self, group: Group, adds: bool = False) -> str:
        item = group.item
        saved = self._saved(item.list if item else group.saved) if group.saved else None
        if group.saved and saved is None:
            raise self._lacks(group.names[0])
        if not (item and saved):
            return group.saved
        keys = [each.get(item.key) for each in saved.value]
        own = item.spelling(self._context.project.settings.version)
        if (found := next((key for key in (own, *item.spellings) if key in keys), None)) is not None:
            return f"{item.list}[{keys.index(found)}]"
        if not adds:
            raise NotFound(f"{self._holder.label()} has no settings for {group.names[0]}. Writing one adds them.")
        super().edit_list(item.list, ListEdit("append", values=[{item.key: own}]))
        return f"{item.list}[{len(keys)}]"

    def _saved(self, path: str) -> Field | None:
        with suppress(NotFound, InvalidArgument):
            return super().read(path)
        return None

    def _lacks(self, name: str) -> NotFound:
        return NotFound(
            f"{self._holder.label()} has no {name}: the version of Unity that saved it has no such field. "
            "If the project's Unity is newer, save the file there first."
        )

    # Reading

    def _read(self, target: _Target) -> Field:
        if target.path.endswith("]") and target.member and self._saved(target.path) is None:
            return Field(target.name, "Object", "reference", None)  # A slot past the end of its list.
        saved, member = super().read(target.path), target.member
        notes = {**saved.notes, "savedAs": saved.name} | ({"unit": member.unit} if member and member.unit else {})
        if member and member.enum:
            return Field(target.name, "enum", "enum", self._enum(saved.value, member.enum), notes=notes)
        value = api_value(self._dig(saved.value, target.inside, target.name))
        if not target.inside:
            return replace(saved, name=target.name, value=value, notes=notes)
        if isinstance(value, list | dict):
            kind: FieldKind = "list" if isinstance(value, list) else "enum" if "options" in value else "struct"
            return Field(target.name, kind, kind, value, notes=notes)
        return Field(target.name, "float", "float", value, notes=notes)

    def _read_group(self, group: Group) -> Field:
        place, values = self._place_of(group), {}
        for member in group.members:
            with suppress(NotFound):
                values[member.names[0]] = self._read(_Target("", member.path_in(place), member=member)).value
        units = {each.names[0]: each.unit for each in group.members if each.unit}
        return Field(group.names[0], "struct", "struct", values, notes={"units": units} if units else {})

    def _enum(self, saved: Json, type: FieldType) -> Json:
        return show(str(int(saved["value"] if isinstance(saved, dict) else saved)), type, self._context.show)

    def _dig(self, value: Json, steps: Sequence[Step], name: str) -> Json:
        """The part of a saved value that steps through forms lead to."""
        for step in steps:
            form = form_of(value)
            key = form and form.members.get(match_member(str(step), form.members) or "")
            if form and form.modes and key == min_max.MODE:
                value = self._enum(value[key], form.modes)
            elif key:
                value = min_max.shown_keys(value[key]) if key in ("minCurve", "maxCurve") else value[key]
            else:
                value = _part(api_value(value), step, name)[1]
        return value

    # Writing

    def _nested(self, target: _Target, value: Json) -> Json:
        """A value for the whole form, which changes only the part that the target names."""
        saved = super().read(target.path).value
        for length in range(len(target.inside), 0, -1):
            above, step = self._dig(saved, target.inside[: length - 1], target.name), target.inside[length - 1]
            if form_of(above):
                value = {step: value}
            else:
                key, _ = _part(above, step, target.name)
                above = above.copy()
                above[key] = value
                value = above
        return value

    def _changed(self, target: _Target, old: Field, change: Change) -> Change:
        new = self._read(target)
        notes = {name: new.notes[name] for name in ("savedAs", "unit") if name in new.notes}
        return Change(old, new, {**notes, **change.notes})

    def _write_group(self, group: Group, value: Json) -> Change:
        old = self._read_group(group)
        if not isinstance(value, Mapping):
            raise InvalidArgument(f"{old.name} takes an object with some of {listing(old.value, 50)}: {quoted(value)}.")
        # In a whole read that is written back, what was left alone must not undo what a change brings with it.
        is_whole = value.keys() >= old.value.keys()
        names = [name for name in value if not is_whole or value[name] != old.value.get(name)]
        also_set: dict[str, Json] = {}
        needs: dict[str, Json] = {}
        # A switch goes last, so that it is as it was given whatever followed from the other values.
        for name in sorted(names, key=lambda each: isinstance(value[each], bool)):
            notes = self.write(f"{old.name}.{name}", value[name], None).notes
            for followers, more in ((also_set, notes.get("alsoSet", {})), (needs, notes.get("needs", {}))):
                followers.pop(notes["savedAs"], None)
                followers |= more
        notes = {key: each for key, each in (("alsoSet", also_set), ("needs", needs)) if each}
        return Change(old, self._read_group(group), {**old.notes, **notes})

    def _in_step(self, path: str, value: Json, write: Callable[[], Change]) -> Change:
        """Unity wants the axes of a velocity or force in one mode, so a change of mode converts them all."""
        top = super().serialized_name(path) if self._groups else None
        group = next((each for each in self._groups if each.in_step and each.saved == top), None)
        if group is None or plain_name(min_max.MODE) in f"{path}{value}".casefold():
            return write()
        before = super().read(group.saved).value
        change = write()
        after, also_set = super().read(group.saved).value, {}
        for axes in group.in_step:
            names = [name for name in axes if name in after]
            modes = [min_max.mode_of(after[name]) for name in names]
            moved = [mode for name, mode in zip(names, modes, strict=True) if mode != min_max.mode_of(before[name])]
            if moved and len(set(modes)) > 1:
                for name, each in zip(names, min_max.in_one_mode([after[n] for n in names], moved[0]), strict=True):
                    converted = super().write(f"{group.saved}.{name}", each, None)
                    if converted.new.value != converted.old.value:
                        also_set[converted.new.name] = api_value(converted.new.value)
        if not also_set:
            return change
        notes = {**change.notes, "alsoSet": {**change.notes.get("alsoSet", {}), **also_set}}
        return Change(change.old, super().read(change.new.name), notes)


def _part(value: Json, step: Step, name: str) -> tuple[Step, Json]:
    if isinstance(value, list) and isinstance(step, int) and step < len(value):
        return step, value[step]
    if isinstance(value, dict) and (key := match_member(str(step), value)):
        return key, value[key]
    raise NotFound(f"There is no {name}: what is above '{step}' is now {quoted(value)}. Set it as a whole.")
