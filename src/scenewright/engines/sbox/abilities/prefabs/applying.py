"""Moving an instance's overrides into its prefab."""

from collections.abc import Iterator, Sequence

from scenewright.engines.sbox.abilities.prefabs.checks import carry_packages, refuse_inside_itself
from scenewright.engines.sbox.abilities.prefabs.overriding import place_like, twins_of
from scenewright.engines.sbox.abilities.prefabs.saving import Saver
from scenewright.engines.sbox.edits import deletion as removal
from scenewright.engines.sbox.edits.structure import Structure
from scenewright.engines.sbox.hierarchy.instances import ID_MAP, PATCH, PREFAB, Instance, PatchedInstance
from scenewright.engines.sbox.hierarchy.new_data import version_of
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.hierarchy.patches import entries, id_in
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.project.blobs import carry_blobs
from scenewright.engines.sbox.values.guids import new_id, remapped
from scenewright.errors import InvalidArgument
from scenewright.scene.abilities.prefabs import Override


def apply(project: Project, tree: Tree, instance: Instance, overrides: Sequence[Override], force: bool) -> None:
    """The prefab is changed, and then the patch is worked out again from what the instance showed."""
    root = instance.root
    if root.gap is not None or root.prefab is None:
        raise InvalidArgument(f"Nothing can be applied from {root.label}. {root.gap}")
    tree.file.settle()
    for node in root.subtree():
        _ = node.data  # It is inherited on first use, which must be before the prefab changes.
    prefab, twins = project.library.tree(root.prefab), twins_of(instance)
    known = {node.id for node in prefab.roots[0].subtree()}
    added = [node for each in overrides if each.kind.startswith("added") for node in _additions(tree[each.id], twins)]
    refuse_inside_itself(root.prefab, (part for node in added for part in node.subtree()))
    new = [part for node in added for part in (node.subtree() if node.is_instance_root else [node])]
    ids = {node.id: twin.id for node, twin in twins.items()} | {node.id: new_id() for node in new}
    saver = Saver(tree, project.assets, version_of(instance.saved), ids)
    structure = Structure(project, prefab)

    for node in added:
        assert node.parent is not None
        data = saver.saved(node) if node.is_instance_root else saver.alone(node)
        twins[node] = structure.insert(data, twins[node.parent], is_component=node.is_component)
        place_like(structure, twins[node], node, twins)
        carry_packages(project, tree, prefab.file.data, data)
    _move(structure, tree, twins, overrides)
    for each in (each for each in overrides if each.kind == "property"):
        twin, value = twins[tree[each.id]], tree[each.id].data[each.property]
        within = saver.within(value)
        # A reference to the scene is no reason to empty the prefab's own.
        if within is not None or value is None:
            if twin.instance is not None:
                twin.instance.require(twin, each.property)
            project.edit(prefab)
            prefab.set(twin, each.property, remapped(within, ids))
            carry_packages(project, tree, prefab.file.data, within)
            carry_blobs(project, root.prefab, within, prefab.file.text)
    for each in (each for each in overrides if each.kind.startswith("removed") and each.where in prefab.nodes):
        removal.remove(project, prefab, prefab[each.where], force=force)

    prefab.file.settle()
    prefab.is_stale = True
    nodes = project.library.tree(root.prefab).nodes
    now = {node: nodes[ids[node.id]] for node in root.subtree() if ids.get(node.id) in nodes}
    saved = saver.patched(root, now, instance.saved[PREFAB])
    if isinstance(instance, PatchedInstance):
        # Entries that name nothing known may belong to a nested prefab that cannot be read here.
        saved[ID_MAP] |= {old: id for old, id in instance.saved_ids().items() if old not in known}
        known |= {node.id for node in root.subtree()}
        for name, key in (("PropertyOverrides", "Target"), ("RemovedObjects", "Id"), ("MovedObjects", "Id")):
            saved[PATCH][name] += [
                each for each in entries(instance.saved[PATCH], name) if id_in(each, key) not in known
            ]
        saved[PATCH]["AddedObjects"] += instance.orphans
    project.edit(tree)
    instance.saved.clear()
    instance.saved.update(saved)
    tree.is_stale = True


def _additions(top: Node, twins: dict[Node, Node]) -> Iterator[Node]:
    """An addition and those below it, down to whole instances and to what was moved into it."""
    pending = [top]
    for node in pending:
        yield node
        if not node.is_instance_root:
            pending += [each for each in (*node.components, *node.children) if each not in twins]


def _move(structure: Structure, tree: Tree, twins: dict[Node, Node], overrides: Sequence[Override]) -> None:
    for each in overrides:
        if each.kind == "moved":
            place_like(structure, twins[tree[each.id]], tree[each.id], twins)
    for each in overrides:
        if each.kind == "reordered":
            parent = tree[each.id]
            for node in (*parent.components, *parent.children):
                if node in twins and twins[node].parent is twins[parent]:
                    place_like(structure, twins[node], node, twins)
