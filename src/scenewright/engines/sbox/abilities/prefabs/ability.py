"""The `Prefabs` protocol on an s&box project. An instance's id map lets every object keep its guid."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import final

from scenewright.engines.common.prefab_paths import prefab_path, unused_path
from scenewright.engines.sbox.abilities.prefabs import applying, carrying, overriding
from scenewright.engines.sbox.abilities.prefabs.checks import carry_packages, refuse_inside_itself
from scenewright.engines.sbox.abilities.prefabs.saving import Saver, instance_data, prefab_reference
from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.edits.structure import Structure
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.hierarchy.instances import Instance
from scenewright.engines.sbox.hierarchy.new_data import generation, new_prefab
from scenewright.engines.sbox.hierarchy.nodes import Data, Node, put
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.project.blobs import carry_blobs
from scenewright.engines.sbox.values.asset_paths import folded
from scenewright.engines.sbox.values.guids import guids_in, new_id, remapped
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.scene.abilities.prefabs import Carried, Differences, NewIds, Override, Prefabs, Saved


@final
class SboxPrefabs(Prefabs):
    def __init__(self, engine: SboxEngine) -> None:
        self._engine = engine
        self._project = engine.project

    def instantiate(self, scene: str, prefab: str, parent: str | None) -> str:
        assets = self._project.assets
        path = assets.find(prefab)
        if path is None:
            raise NotFound(f"Prefab not found at '{prefab}'.{suggest(prefab, assets.every('.prefab'))}")
        reference = assets.reference(path)
        if reference is None or not path.lower().endswith(".prefab"):
            raise InvalidArgument(f"{path} is no prefab in an Assets folder. asset_search finds those.")
        if path == scene:
            raise InvalidArgument(f"{path} cannot be put inside itself. Use a copy of the prefab instead.")
        original, tree = self._tree(path).roots[0], self._tree(scene)
        refuse_inside_itself(scene, original.subtree())
        if not original.has_saved_id:
            raise InvalidArgument(f"The root of {path} has no guid. Save the prefab once in the s&box editor.")
        above = tree[parent].object if parent else tree.roots[0] if tree.file.is_prefab else None
        ids = {node.id: new_id() for node in original.subtree() if Instance.can_name(node)}
        saved = instance_data(ids[original.id], generation(tree, above), prefab_reference(assets, tree, reference), ids)
        made = Structure(self._project, tree).insert(saved, above)
        if made.gap != original.gap:
            raise InvalidArgument(f"No instance of {path} can be made. {made.gap}")
        return made.id

    def place_model(self, scene: str, model: str, parent: str | None) -> str:
        opened = self._engine.scene(scene)
        made = opened.create(PurePosixPath(folded(model)).stem, parent)
        opened.write(opened.add_component(made, "Sandbox.ModelRenderer")[-1], "Model", model)
        return made

    def create(self, scene: str, id: str, path: str, *, connect: bool) -> Saved:
        project, tree = self._project, self._tree(scene)
        node = tree[id]
        if connect:
            _refuse_to_connect(tree, node)
        wanted = project.assets.place(prefab_path(project.files, path, node.name.lower()))
        path = unused_path(project.files, wanted, "_", path)
        if path != wanted:
            project.warn(f"{wanted} is taken, so the prefab is {path}.")
        tree.file.settle()
        ids = {part.id: new_id() for part in node.subtree()}
        saver = Saver(tree, project.assets, generation(tree, node), ids)
        # A prefab's root cannot be an instance, so that of one is saved plain.
        if node.prefab is not None and node.gap is not None:
            raise InvalidArgument(f"{node.label} cannot be saved as a prefab. {node.gap}")
        root = saver.saved(node, node.instance if node.prefab else None)
        put(root, "Name", PurePosixPath(path).stem, is_component=False)
        if "Position" in root:
            root["Position"] = "0,0,0"
        content = new_prefab(root)
        carry_packages(project, tree, content, root)
        carry_blobs(project, path, root)
        project.files.write(path, Style().value(content, "\n").encode())
        reference = project.assets.reference(path)
        if reference is None:
            raise InvalidArgument(f"{path} is in no Assets folder, so s&box would not find it.")
        if not connect:
            return Saved(path, {}, saver.references_left_out)
        twins = dict(zip(node.subtree(), self._tree(path).roots[0].subtree(), strict=True))
        saved = saver.patched(node, twins, reference)
        return Saved(path, self._swap(self._tree(scene), id, saved), saver.references_left_out)

    def root_above(self, scene: str, id: str) -> str | None:
        instance = self._tree(scene)[id].instance
        return instance.root.id if instance else None

    def differences(self, scene: str, root: str) -> Differences:
        tree, instance = self._instance(scene, root)
        tree.file.settle()
        return overriding.differences(instance)

    def apply(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> NewIds:
        tree, instance = self._instance(scene, root)
        applying.apply(self._project, tree, instance, overrides, force)
        return _changed(instance.root, self._tree(scene)[root])

    def revert(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> None:
        overriding.revert(self._project, *self._instance(scene, root), overrides, force)

    def unpack(self, scene: str, root: str, *, completely: bool) -> NewIds:
        tree, instance = self._instance(scene, root)
        node = instance.root
        if node.gap is not None or node.prefab is None:
            raise InvalidArgument(f"{node.label} cannot be unpacked. {node.gap}")
        tree.file.settle()
        saved = Saver(tree, self._project.assets, generation(tree, node), opens_all=completely).saved(node, instance)
        # Action graphs have guids of their own, which a second unpacked instance must not repeat.
        saved = remapped(saved, {id: new_id() for id in guids_in(saved, "__guid") if id not in tree.nodes})
        self._project.edit(tree)
        carry_packages(self._project, self._tree(node.prefab), tree.file.data, saved)
        carry_blobs(self._project, scene, saved, tree.file.text)
        return self._swap(tree, root, saved)

    def carry_over(self, scene: str, overrides: Sequence[Override], heirs: NewIds) -> Carried:
        tree = self._tree(scene)
        old, new = (tree[id] for id in next(iter(heirs.items())))
        return carrying.carry_over(self._project, tree, old, new, overrides)

    def hand_over(self, scene: str, heirs: NewIds) -> None:
        tree = self._tree(scene)
        self._project.edit(tree)
        for node in tree.referrers(heirs):
            for key, value in list(node.data.items()) if node.is_component and node.id not in heirs else ():
                new = remapped(value, heirs)
                if new != value and (node.instance is None or node.instance.refusal(node, key) is None):
                    tree.set(node, key, new)

    def _tree(self, path: str) -> Tree:
        return self._project.library.tree(path)

    def _instance(self, scene: str, root: str) -> tuple[Tree, Instance]:
        tree = self._tree(scene)
        instance = tree[root].instance
        assert instance is not None
        return tree, instance

    def _swap(self, tree: Tree, id: str, saved: Data) -> NewIds:
        """Put another saved form of the same objects in their place."""
        old = tree[id]
        if old.parent is None and tree.file.is_prefab:
            raise InvalidArgument(f"{old.label} is the root of the prefab. Do this in the s&box editor.")
        index, new = tree.siblings(old.parent, old).index(old), tree.read(saved, False, "")
        self._project.edit(tree)
        tree.detach(old)
        tree.unregister(old)
        tree.attach(new, old.parent, index)
        tree.register(new)
        return _changed(old, new)


def _changed(old: Node, new: Node) -> NewIds:
    pairs = [(old, new)]
    for before, after in pairs:
        # An instance that was added to one of the same prefab follows what is applied, and may no longer line up.
        for lists in ((before.components, after.components), (before.children, after.children)):
            pairs += zip(*lists, strict=True) if len(lists[0]) == len(lists[1]) else ()
    return {before.id: after.id for before, after in pairs if before.id != after.id}


def _refuse_to_connect(tree: Tree, node: Node) -> None:
    inherits = any(part.prefab_id and not part.is_instance_root for part in node.subtree(into_instances=False))
    if inherits or (node.parent is None and tree.file.is_prefab):
        what = "is or holds part of a prefab instance" if inherits else "is the root of the prefab"
        raise InvalidArgument(
            f"{node.label} {what}, so it cannot become an instance. Pass connect: false to save only a copy."
        )
