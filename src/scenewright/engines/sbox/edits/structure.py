"""Creating, moving and copying objects, and adding components."""

from scenewright.engines.sbox.catalogue import ComponentClass
from scenewright.engines.sbox.edits import poses
from scenewright.engines.sbox.hierarchy.copying import copy_of
from scenewright.engines.sbox.hierarchy.new_data import generation, new_component, new_object
from scenewright.engines.sbox.hierarchy.nodes import Data, Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.project import DEV_MODELS, Project
from scenewright.engines.sbox.project.blobs import carry_blobs
from scenewright.errors import InvalidArgument, NotFound

MAX_DEPTH = 250
"""The engine reads JSON 512 deep, and each level of the hierarchy takes two."""


class Structure:
    def __init__(self, project: Project, tree: Tree) -> None:
        self._project = project
        self._tree = tree

    def create(self, name: str, parent: Node | None, primitive: str | None) -> Node:
        parent = self._or_root(parent)
        version = generation(self._tree, parent)
        data = new_object(name, version, self._tree.file.id_key)
        if primitive is not None:
            model = DEV_MODELS.get({"box": "cube"}.get(primitive.lower(), primitive.lower()))
            if model is None:
                raise InvalidArgument(
                    f"s&box has no primitive '{primitive}'. Its dev models are Cube, Sphere and Plane. For another "
                    "shape, pass a model."
                )
            data["Components"] = [
                new_component(self._project.classes.named("Sandbox.ModelRenderer"), version, Model=model)
            ]
        self._check_room(parent, 1)
        return self.insert(data, parent)

    def insert(self, saved: Data, parent: Node | None, *, is_component: bool = False) -> Node:
        """Put a saved object, instance or component, whose ids are new to the file, last under a parent."""
        _require_open(parent)
        node = self._tree.read(saved, is_component, "")
        self._project.edit(self._tree)
        carry_blobs(self._project, self._tree.file.path, saved, self._tree.file.text)
        self._tree.attach(node, parent)
        self._tree.register(node)
        return node

    def duplicate(self, node: Node) -> Node:
        if node.parent is None and self._tree.file.is_prefab:
            raise InvalidArgument(f"{node.label} is the root of the prefab, which can have only one.")
        self._tree.file.settle(part.instance for part in node.subtree() if part.is_instance_root)
        return self.insert(copy_of(node), node.parent)

    def move(self, node: Node, parent: Node | None, index: int | None, *, keep_world: bool) -> None:
        if index is not None and index < 0:
            raise InvalidArgument(f"A sibling index cannot be negative, got {index}.")
        if node.parent is not None or parent is not None:
            parent = self._or_root(parent)
        is_reparented = parent is not node.parent
        siblings = self._tree.siblings(parent, node)
        if not is_reparented and siblings[min(len(siblings) if index is None else index, len(siblings) - 1)] is node:
            return
        self._check_move(node, parent)
        pose: Data = {}
        if is_reparented and keep_world:
            world = poses.world_pose(node)
            pose = poses.changes(node, poses.frame(node, parent), world.position, world.rotation, world.scale)
        for key in pose if node.instance else ():
            assert node.instance is not None
            node.instance.require(node, key)
        self._project.edit(self._tree)
        self._tree.detach(node)
        self._tree.attach(node, parent, index)
        for key, text in pose.items():
            self._tree.set(node, key, text)

    def add_component(self, node: Node, type: ComponentClass, needed_by: tuple[str, ...] = ()) -> list[Node]:
        classes = self._project.classes
        if type.is_abstract:
            raise InvalidArgument(f"{type.name} is abstract or generic. Name one of the classes derived from it.")
        added = []
        for name in type.requires:
            if name in (type.name, *needed_by) or any(name in (c.type, *classes.bases_of(c)) for c in node.components):
                continue
            try:
                companion = classes.companion(type, name)
            except NotFound:
                self._project.warn(f"{type.name} requires a {name}, which is not known here. The engine will add it.")
            except InvalidArgument as error:
                raise InvalidArgument(f"{type.name} requires a {name}, so add one first. {error}") from None
            else:
                added += self.add_component(node, companion, (*needed_by, type.name))
        data = new_component(type, generation(self._tree, node))
        return [*added, self.insert(data, node, is_component=True)]

    def _or_root(self, parent: Node | None) -> Node | None:
        return parent or (self._tree.roots[0] if self._tree.file.is_prefab else None)

    def _check_move(self, node: Node, parent: Node | None) -> None:
        node.require_understood()
        if parent is not None and node in parent.lineage():
            raise InvalidArgument(f"Cannot move {node.label} under {parent.label}: that is itself or its descendant.")
        for part in node.subtree(into_instances=False):
            if part.instance is not None and part.prefab_id is not None and not part.is_instance_root:
                if parent is None or parent.instance is not part.instance:
                    raise InvalidArgument(
                        f"{part.label} comes from the prefab {part.instance.root.prefab}, so it cannot leave that "
                        "instance. Duplicate it and move the copy, or edit the prefab (pass it as scene)."
                    )
                if part is node:
                    part.instance.require(node)
        _require_open(parent)
        height, level = 0, [node]
        while level:
            height, level = height + 1, [child for above in level for child in above.children]
        self._check_room(parent, height)

    @staticmethod
    def _check_room(parent: Node | None, height: int) -> None:
        if parent is not None and sum(1 for _ in parent.lineage()) + height > MAX_DEPTH:
            raise InvalidArgument(f"The hierarchy would be more than {MAX_DEPTH} deep, which s&box could not load.")


def _require_open(parent: Node | None) -> None:
    if parent is not None:
        parent.require_understood()
        if parent.instance is not None:
            parent.instance.require(parent)
