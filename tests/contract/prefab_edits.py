"""Random prefab operations. Creating, unpacking and applying must leave what the scene shows as it was."""

from tests.contract.edits import Passed, add_component, assign_reference, create, delete, read_nodes, set_value

_MOST_OBJECTS = 60
_BOOKKEEPING = ("m_RootOrder", "m_Children", "m_Father")


def shown(call, ids, new_ids=None):
    """Objects with their poses and every value, under the ids that `new_ids` gives them."""
    new_ids = new_ids or {}

    def plain(value):
        if isinstance(value, list):
            return [plain(each) for each in value]
        if not isinstance(value, dict):
            return value
        if value.get("missing"):
            return None
        if isinstance(value.get("id"), str):
            return new_ids.get(value["id"], value["id"])
        return {key: plain(each) for key, each in value.items()}

    def values(id):
        fields = call("get_component", id=id)["fields"]
        return {name: plain(each["value"]) for name, each in fields.items() if name not in _BOOKKEEPING}

    found = {}
    for each in (call("get_game_object", id=id) for id in ids):
        keys = {key: each.get(key) for key in ("path", "activeSelf", "tag", "tags", "layer", "siblingIndex")}
        pose = [each["transform"][key] for key in ("localPosition", "localRotation", "localScale")]
        found[plain(each)] = keys, pose, [(plain(one), one["type"], values(one["id"])) for one in each["components"]]
    return found


def renumber(run, new_ids):
    run.nodes = {new_ids.get(id, id): node for id, node in run.nodes.items()}
    for node in run.nodes.values():
        node.children = [new_ids.get(id, id) for id in node.children]
    run.touched = [new_ids.get(id, id) for id in run.touched]


def keeps_what_is_shown(run, tool, root, may_refuse, *, everywhere=True, **arguments):
    ids = run.below(None)[1:] if everywhere and len(run.nodes) < _MOST_OBJECTS / 2 else run.below(root)
    if len(ids) > _MOST_OBJECTS:
        raise Passed
    before = shown(run.call, ids)
    result = run.attempt(tool, may_refuse, target=root, **arguments)
    new_ids = result["newIds"]
    after = shown(run.call, [new_ids.get(id, id) for id in ids], {new: old for old, new in new_ids.items()})
    for id, (keys, pose, components) in before.items():
        assert after[id] == (keys, pose, components), f"{keys} was {pose} {components}, and is {after[id]}"
    renumber(run, new_ids)
    run.touched.append(new_ids.get(root, root))
    return result


def has_gap(run, root):
    return any("gap" in run.call("get_game_object", id=id) for id in run.below(root)[:_MOST_OBJECTS])


def an_instance(run):
    """The root of an instance that the file itself holds."""
    for _try in range(8):
        found = run.object()
        if found["inPrefabInstance"]:
            return run.call("get_prefab_overrides", target=found["id"])["instance"]["id"]
    raise Passed


def overrides(run, root):
    listed = run.call("get_prefab_overrides", target=root, limit=1000)["overrides"]
    return [each for each in listed if "placement" not in each]


def save_as_prefab(run):
    found = run.object()
    may_refuse = run.is_fixed(found) or has_gap(run, found["id"])
    keeps_what_is_shown(run, "create_prefab", found["id"], may_refuse, savePath="Assets/Made")


def instantiate(run):
    model, parent = run.call("get_game_object", id=an_instance(run)), run.parent()
    if "gap" in model or len(run.below(model["id"])) > _MOST_OBJECTS:
        raise Passed
    place = {"parent": parent["id"]} if parent else {}
    made = run.attempt("instantiate_prefab", "gap" in (parent or {}), prefabPath=model["prefab"], **place)["id"]
    assert not overrides(run, made)
    run.nodes[parent and parent["id"]].children.append(made)
    take_subtree(run, made)
    run.touched.append(made)


def take_subtree(run, root):
    now, pending = read_nodes(run.call), [root]
    for id in run.below(root) if root in run.nodes else ():
        del run.nodes[id]
    for id in pending:
        run.nodes[id] = now[id]
        pending += now[id].children


def override(run):
    """Ordinary edits, aimed at an instance."""
    run.touched += [an_instance(run)] * 4
    run.choose([create, delete, add_component, set_value, assign_reference])(run)


def apply(run):
    root = an_instance(run)
    found = run.call("get_game_object", id=root)
    holds_instances = any("prefab" in run.call("get_game_object", id=id) for id in run.below(root)[1:_MOST_OBJECTS])
    may_refuse = holds_instances or "gap" in found or not found["prefab"].endswith(".prefab")
    kept = keeps_what_is_shown(run, "apply_prefab_overrides", root, may_refuse, everywhere=False, force=True)["kept"]
    assert overrides(run, root) == [] or kept
    run.nodes = read_nodes(run.call)  # Other instances follow the prefab.


def revert(run):
    root = an_instance(run)
    run.attempt("revert_prefab_overrides", has_gap(run, root), target=root, force=True)
    assert not overrides(run, root)
    take_subtree(run, root)


def unpack(run):
    root = an_instance(run)
    completely = run.random.random() < 0.3
    id = keeps_what_is_shown(run, "unpack_prefab", root, has_gap(run, root), completely=completely)["id"]
    if completely and not has_gap(run, id):
        assert not any(run.call("get_game_object", id=each)["inPrefabInstance"] for each in run.below(id))


PREFAB_EDITS = [save_as_prefab, instantiate, override, apply, revert, unpack] * 2
