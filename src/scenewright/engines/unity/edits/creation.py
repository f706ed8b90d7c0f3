"""New objects and components, in the shape that the file's own have."""

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.documents.data import Raw, clone, list_in, reference
from scenewright.engines.unity.documents.document import MONO_BEHAVIOUR, RECT_TRANSFORM, TRANSFORM, TRANSFORMS, Document
from scenewright.engines.unity.edits import cinemachine, unmet_needs
from scenewright.engines.unity.edits.placement import attach, check_place, keeps_root_order
from scenewright.engines.unity.edits.storing import local_id_of, store, writable
from scenewright.engines.unity.fields.asset_references import builtin
from scenewright.engines.unity.fields.pipeline import default_material, first_materials
from scenewright.engines.unity.hierarchy.instance import ADDED_COMPONENTS
from scenewright.engines.unity.project.expanded_file import ExpandedFile
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass, UnreadClass, full_name, is_a
from scenewright.engines.unity.values.links import Key, Link
from scenewright.errors import InvalidArgument, NotFound

_PRIMITIVES: dict[str, tuple[str, dict[str, Raw]]] = {
    "cube": ("BoxCollider", {}),
    "sphere": ("SphereCollider", {}),
    "capsule": ("CapsuleCollider", {"m_Height": "2"}),
    "cylinder": ("CapsuleCollider", {"m_Height": "2"}),
    "plane": ("MeshCollider", {}),
    "quad": ("MeshCollider", {}),
}
_LAST_WITH_ROOT_ORDER: Version = (2022, 3, 0)
_WITH_SCENE_ROOTS: Version = (2022, 3, 13)


def check_primitive(primitive: str | None) -> None:
    if primitive is not None and primitive.lower() not in _PRIMITIVES:
        raise InvalidArgument(f"There is no primitive '{primitive}'. Choose from: {', '.join(_PRIMITIVES)}.")


def create(scene: ExpandedFile, name: str, parent: Key | None, primitive: str | None) -> Key:
    view, file = scene.view, scene.view.file
    check_primitive(primitive)
    check_place(view, None, parent, None)
    parent_transform = None if parent is None else view.transform(parent)
    is_ui = not primitive and parent_transform is not None and view.origin(parent_transform).class_id == RECT_TRANSFORM
    members: dict[str, Raw] = {"m_Name": name, "m_Component": []}
    if is_ui and parent is not None:
        members["m_Layer"] = view.text(parent, "m_Layer") or "0"
    game_object = _add(scene, catalogue.required("GameObject"), file.new_id(), members, None)
    key = game_object.file_id
    transform = _add_to(scene, key, catalogue.required("RectTransform" if is_ui else "Transform"), {})
    view.register([game_object, transform], is_new=True)
    attach(view, key, parent, None)
    if primitive is not None:
        mesh = {"m_Mesh": builtin(primitive, "Mesh").reference()}
        collider, size = _PRIMITIVES[primitive.lower()]
        add_component(scene, key, catalogue.required("MeshFilter"), mesh)
        add_component(
            scene, key, catalogue.required("MeshRenderer"), {"m_Materials": [default_material(scene.project)]}
        )
        add_component(scene, key, catalogue.required(collider), clone(mesh) if collider == "MeshCollider" else size)
    return key


def with_companions(scene: ExpandedFile, key: Key, known: ObjectClass) -> list[ObjectClass]:
    """The classes to add, the one that was asked for last."""
    present = [scene.class_of(each) for each in scene.view.components(key)]
    planned: list[ObjectClass] = []
    _plan(scene, key, known, present, planned, ())
    return planned


def add_with_companions(scene: ExpandedFile, key: Key, known: ObjectClass) -> list[Key]:
    if not known.why_not_addable and (camera := cinemachine.virtual_camera_for(scene, key, known)) is not None:
        key = _pipeline(scene, key, camera)
        scene.project.warn(
            f"{known.name} is on the camera's child '{scene.view.text(key, 'm_Name')}', where it belongs."
        )
    if isinstance(key, tuple):
        writable(scene.view, key)
    planned = with_companions(scene, key, known)
    for unread in (each for each in planned if isinstance(each, UnreadClass)):
        scene.project.warn(
            f"The source of {unread.name} cannot be read, so none of its fields is saved yet and they keep the "
            "defaults in its code. get_component_type lists those that can be set. Any component that it requires "
            "must be added too."
        )
    for caveat in (caveat for each in planned if isinstance(each, ScriptClass) for caveat in each.caveats):
        scene.project.warn(caveat)
    imported = map(scene.project.scripts.imported, planned)
    added: list[Key] = []
    for each in imported:
        main, *parts = (_add_fresh(scene, key, part) for part in (each, *_missing_parts(scene, key, each)))
        added += [*parts, main]
        if is_a(each, cinemachine.VIRTUAL_CAMERA):
            _pipeline(scene, key, main)
        cinemachine.say_what_is_needed(scene, each)
        unmet_needs.say_what_is_needed(scene, key, each)
    return added


def _missing_parts(scene: ExpandedFile, key: Key, known: ObjectClass) -> list[ObjectClass]:
    parts = known.brings if isinstance(known, catalogue.UnityClass) else ()
    present = {scene.class_of(each).name for each in scene.view.components(key)} if parts else ()
    return [catalogue.required(name) for name in parts if name not in present]


def _add_fresh(scene: ExpandedFile, key: Key, known: ObjectClass) -> Key:
    return add_component(scene, key, known, _first_links(scene, key, known) | first_materials(scene.project, known))


def _pipeline(scene: ExpandedFile, key: Key, camera: Key) -> Key:
    """The child that holds a virtual camera's components, made if it is missing."""
    view = scene.view
    if (child := cinemachine.pipeline_of(scene, key)) is None:
        child = create(scene, cinemachine.PIPELINE_NAME, key, None)
        add_component(scene, child, scene.project.scripts.find(cinemachine.PIPELINE), {})
    transform = view.transform(child)
    owner = reference() if transform is None else Link(transform)
    if (old := view.get(camera, "m_ComponentOwner")) != owner:
        store(view, camera, "m_ComponentOwner", old, owner)
    return child


def _first_links(scene: ExpandedFile, key: Key, known: ObjectClass) -> dict[str, Raw]:
    """The editor points a new Selectable at its object's Graphic."""
    others = scene.view.components(key) if is_a(known, "Selectable") else []
    graphic = next((each for each in others if is_a(scene.class_of(each), "Graphic")), None)
    return {} if graphic is None else {"m_TargetGraphic": reference(local_id_of(scene.view, graphic))}


def _plan(
    scene: ExpandedFile,
    key: Key,
    known: ObjectClass,
    present: list[ObjectClass],
    planned: list[ObjectClass],
    needed_by: tuple[str, ...],
) -> None:
    """Put a class in `planned`, after the companions that it needs, or refuse as Unity would."""
    refusal = f"Cannot add {(*needed_by, known.name)[0]} to '{scene.view.text(key, 'm_Name')}'"
    subject = f"it needs a {known.name}, and " if needed_by else ""
    if reason := scene.project.scripts.why_not_addable(known):
        raise InvalidArgument(f"{refusal}: {subject}{reason}.")
    for other in (*present, *planned):
        only_one = known.contents.unique_among if isinstance(known, ScriptClass) else ""
        if known.unique and (full_name(other) == full_name(known) or (only_one and is_a(other, only_one))):
            raise InvalidArgument(f"{refusal}: it already has one, and can have only one.")
        if any(is_a(other, name) for name in known.conflicts) or any(is_a(known, name) for name in other.conflicts):
            raise InvalidArgument(f"{refusal}: {subject}Unity does not allow that beside its {other.name}.")
    if known.class_id == RECT_TRANSFORM and isinstance(key, tuple):
        raise InvalidArgument(
            f"{refusal}: {subject}a prefab instance cannot swap its Transform for one. Add it in the prefab."
        )
    for name in known.requires:
        if name not in needed_by and not any(is_a(other, name) for other in (known, *present, *planned)):
            try:
                companion = scene.project.scripts.companion(known, name)
            except NotFound:
                scene.project.warn(f"{known.name} requires a {name}, which is not known here. Add it in Unity.")
            else:
                _plan(scene, key, companion, present, planned, (*needed_by, known.name))
    planned.append(known)


def add_component(scene: ExpandedFile, key: Key, known: ObjectClass, members: dict[str, Raw]) -> Key:
    """One component, with no check and no companions."""
    view = scene.view
    if known.class_id == RECT_TRANSFORM:
        return _make_rect(scene, key, known)
    document = _add_to(scene, key, known, members)
    if isinstance(key, tuple):
        view.register([document])
        instance, address = view.inside(key)
        instance.add(ADDED_COMPONENTS, address, document.file_id)
    return document.file_id


def _add_to(scene: ExpandedFile, key: Key, known: ObjectClass, members: dict[str, Raw]) -> Document:
    view, file = scene.view, scene.view.file
    owner = local_id_of(view, key)
    last = ([owner] + [each for each in view.components(key) if isinstance(each, int)])[-1]
    after = view.own(last)
    document = _add(scene, known, file.id_near(last), {"m_GameObject": reference(owner)} | members, after)
    if isinstance(key, int):
        list_in(file.change(view.origin(key)), "m_Component").append({"component": reference(document.file_id)})
    return document


def _add(
    scene: ExpandedFile, known: ObjectClass, file_id: int, members: dict[str, Raw], after: Document | None
) -> Document:
    class_name = "MonoBehaviour" if known.class_id == MONO_BEHAVIOUR else catalogue.required(known.name).saved_name
    return scene.view.file.add(known.class_id, class_name, file_id, template(scene, known) | members, after=after)


def template(scene: ExpandedFile, known: ObjectClass) -> dict[str, Raw]:
    like = scene.example_of(known)
    version = scene.project.settings.version
    # Transforms must agree with the rest of the file on how the order of siblings is saved.
    if like is None and known.class_id in TRANSFORMS and (keeps := keeps_root_order(scene.view)) is not None:
        version = min(version, _LAST_WITH_ROOT_ORDER) if keeps else max(version, _WITH_SCENE_ROOTS)
    body = known.template(version, like.body if like else None)
    if like and "m_PrefabInternal" in body and scene.view.file.is_prefab:
        body["m_PrefabInternal"] = clone(like.body["m_PrefabInternal"])
    return body


def _make_rect(scene: ExpandedFile, key: Key, known: ObjectClass) -> Key:
    """A RectTransform takes the Transform's place and id, so that what refers to it still does."""
    view, file = scene.view, scene.view.file
    transform = view.transform(key)
    assert isinstance(transform, int) and view.origin(transform).class_id == TRANSFORM
    old = view.origin(transform)
    body = template(scene, known)
    body |= {name: value for name, value in old.body.items() if name in body}
    position = body["m_LocalPosition"]
    body["m_AnchoredPosition"].update(x=position["x"], y=position["y"])
    position.update(x="0", y="0")
    before = file.order[file.order.index(old) - 1]
    file.change(view.origin(key))  # An old object lists each component under its class.
    file.remove([transform])
    file.add(RECT_TRANSFORM, known.name, transform, body, after=before)
    return transform
