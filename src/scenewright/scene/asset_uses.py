"""What the reference graph means for deleting, moving, undoing and calling an asset unused, in any engine."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count

from scenewright.errors import InvalidArgument, listing
from scenewright.frozen import frozen
from scenewright.scene.abilities.assets import Unjudged
from scenewright.scene.abilities.graph import Uses, WholeGraph
from scenewright.store.paths import is_code


def varied(unjudged: Iterable[Unjudged]) -> list[Unjudged]:
    """Each extension in turn, so that a list that is cut short still shows a scene among a hundred other files."""
    seen: defaultdict[str, Iterator[int]] = defaultdict(count)
    return sorted(unjudged, key=lambda each: next(seen[each.path.rpartition(".")[2]]))


def unjudged_text(unjudged: Collection[Unjudged]) -> str:
    """The files, with each reason said once."""
    by_reason: dict[str, list[str]] = {}
    for each in varied(unjudged):
        by_reason.setdefault(each.reason, []).append(f"{each.path}:{each.line}" if each.line else each.path)
    return listing((f"{listing(places, 20)} ({reason})" for reason, places in by_reason.items()), 5, "; ")


def refuse_in_use(what: str, uses: Uses, forced: str) -> None:
    """`forced` says what passing force would do."""
    if uses.answer == "no":
        return
    sentences = []
    if users := [*uses.users, *(f"{each.path}:{each.line}" for each in uses.code)]:
        sentences.append(f"{what} is used by {listing(users, 20)}. find_references says where.")
    if uses.unjudged:
        subject = "It may also" if users else f"{what} may"
        sentences.append(f"{subject} be used by what could not be judged: {unjudged_text(uses.unjudged)}.")
    raise InvalidArgument(
        f"{' '.join(sentences)} {'Change' if users else 'Settle'} those first, or pass force {forced}"
    )


@frozen
class Unused:
    paths: list[str]
    """Those that the build cannot reach."""
    undecided: list[str]
    """Those that it reaches only if something in `unjudged` uses them."""
    unjudged: list[Unjudged]
    users: Mapping[str, Collection[str]]
    editor_only: list[str]
    """Those that the editor needs and the game does not."""
    only_shipped: list[str]
    """Those that a setting puts in the build, and that the game does not reach."""


def unused_among(whole: WholeGraph, paths: Iterable[str]) -> Unused:
    used_by: dict[str, list[str]] = {}
    for asset, users in whole.users.items():
        for user in users:
            used_by.setdefault(user, []).append(asset)
    of_editor = _reached(set(whole.for_editor), used_by)
    roots = {*whole.roots, *(used_by.keys() - whole.users.keys() - of_editor)}
    if whole.any_user_counts:
        roots.update(
            asset for user, used in used_by.items() if user not in of_editor for asset in used if asset != user
        )
    reached, shipped = _reached(roots, used_by), _reached(set(whole.shipped), used_by)
    doubted = {path for path, unjudged in whole.unjudged.items() if path not in reached and unjudged}
    possible = _reached(doubted, used_by)
    left = [path for path in paths if path in whole.users and path not in reached]
    spare = [path for path in left if path not in of_editor and path not in shipped]
    undecided = [path for path in spare if path in possible]
    causes = {each for path in doubted for each in whole.unjudged[path]} if undecided else set()
    kept = [path for path in left if path not in possible and not is_code(path)]
    return Unused(
        [path for path in spare if path not in possible],
        undecided,
        sorted(causes),
        whole.users,
        editor_only=[path for path in kept if path in of_editor],
        only_shipped=[path for path in kept if path in shipped and path not in of_editor],
    )


def _reached(starts: set[str], used_by: Mapping[str, list[str]]) -> set[str]:
    reached, waiting = set(starts), list(starts)
    while waiting:
        new = [each for each in used_by.get(waiting.pop(), ()) if each not in reached]
        reached.update(new)
        waiting += new
    return reached
