"""Checking every file of a project, and the report of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from hashlib import blake2b
from typing import cast, get_args

from scenewright.errors import InvalidArgument, ToolError
from scenewright.features.analysis.per_file import Answer, PerFile, Question
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Dangling, Finding, Kind, Problem, Suspect, Unverified, Validation
from scenewright.scene.protocols import Engine
from scenewright.store.paths import is_at_or_below
from scenewright.values import Json

REPORT_VERSION = 1
"""A saved report is a baseline, so this changes whenever fingerprints do."""

_FINDINGS = get_args(Finding)
_TARGETS_SHOWN = 5
_UNREAD = ("unreadable-file", "lfs-pointer", "merge-conflict", "missing-meta", "orphan-meta")
_LINE = regex(r"\bline ([0-9]+)")


def report(
    per_file: PerFile, folder: str, kind: str | None, severity: str | None, compiled: Sequence[Problem] = ()
) -> dict[str, Json]:
    """A report with every problem of that kind and severity, or of any. `compiled` are the compiler's."""
    if kind not in (None, *get_args(Kind)):
        raise InvalidArgument(f"There is no kind '{kind}'. The kinds are: {', '.join(get_args(Kind))}.")
    validation = _validation_of(per_file.engine)
    findings = _with_graph(validation, folder, _findings(per_file, validation, folder))
    found = list(_judged(validation, findings))
    found += _confirmed(validation, [each for each in findings if isinstance(each, Suspect)], found)
    told_better = {("syntax-error", each.path) for each in compiled}
    own = [each for each in found if isinstance(each, Problem) and (each.kind, each.path) not in told_better]
    every = _ranked(own + [each for each in compiled if not folder or is_at_or_below(each.path, folder)])
    problems = [_keys(each) for each in every if kind in (None, each.kind) and severity in (None, each.severity)]
    reason = None if kind or severity else validation.why_unverified()
    apart = _unverified_keys([each for each in found if isinstance(each, Unverified)], reason)
    return {"version": REPORT_VERSION, **totals(problems), "problems": problems, "unverified": apart}


def with_problems(found: dict[str, Json], more: Sequence[Problem]) -> dict[str, Json]:
    """A report with some more problems in it."""
    problems = sorted([*found["problems"], *map(_keys, _ranked(more))], key=lambda each: each["severity"] != "error")
    return found | totals(problems) | {"problems": problems}


def _validation_of(engine: Engine) -> Validation:
    validation = engine.ability(Validation)
    assert validation is not None
    return validation


def _findings(per_file: PerFile, validation: Validation, folder: str) -> list[Finding]:
    """The findings of the files below a folder."""
    paths = [path for path in validation.files() if not folder or is_at_or_below(path, folder)]
    answers = per_file.answers(Question(_checker), paths, folder)
    return [_unpacked(each) for path in paths for each in answers[path]]


def _checker(engine: Engine) -> Callable[[str], Answer]:
    validation = _validation_of(engine)

    def findings(path: str) -> Iterator[Finding]:
        """A file that cannot be read is a problem like any other."""
        try:
            yield from validation.check(path)
        except ToolError as error:
            line = _LINE.search(str(error))
            fix = "Mend the file, or restore it from version control. Until then the rest of it is not checked."
            yield Problem("unreadable-file", "error", path, str(error), fix, int(line[1]) if line else 1)

    return lambda path: tuple(map(_packed, findings(path)))


def _packed(finding: Finding) -> Answer:
    values = (getattr(finding, each.name) for each in fields(finding))
    return _FINDINGS.index(type(finding)), *(_packed(each) if type(each) in _FINDINGS else each for each in values)


def _unpacked(packed: Answer) -> Finding:
    values = [_unpacked(each) if type(each) is tuple else each for each in packed[1:]]
    return cast(Finding, _FINDINGS[packed[0]](*values))


def _with_graph(validation: Validation, folder: str, findings: list[Finding]) -> list[Finding]:
    """A file that cannot be read is named once."""
    unread = {each.path for each in findings if isinstance(each, Problem) and each.kind in _UNREAD}
    below = (each for each in validation.across_files() if not folder or is_at_or_below(each.path, folder))
    return findings + [each for each in below if each.path not in unread or not isinstance(each, Problem)]


def _judged(validation: Validation, findings: Sequence[Finding]) -> Iterator[Problem | Unverified]:
    """What no single file can tell: whether the targets that are not on disk were the project's own."""
    targets = {each.target for each in findings if isinstance(each, Dangling)}
    former = validation.former(targets) if targets else {}
    for each in findings:
        if isinstance(each, Suspect):
            continue
        if not isinstance(each, Dangling):
            yield each
        elif was := former.get(each.target):
            problem = each.if_former
            is_certain = isinstance(each.otherwise, Problem) and each.otherwise.severity == "error"
            message = f"{problem.message} It was {was.path}, {was.fate}."
            if was.doubt and not is_certain:
                yield replace(problem, severity="warning", message=f"{message} {was.doubt}")
            else:
                yield replace(problem, message=message)
        elif each.otherwise:
            yield each.otherwise


def _confirmed(validation: Validation, suspects: list[Suspect], found: list[Problem | Unverified]) -> list[Problem]:
    """Code that names a deleted asset already has a problem, which says more."""
    taken = {(each.path, each.line) for each in found if isinstance(each, Problem) and each.kind == "missing-reference"}
    problems = validation.confirmed(suspects)
    return [each for each in problems if each.kind != "missing-name" or (each.path, each.line) not in taken]


def _ranked(problems: Sequence[Problem]) -> list[Problem]:
    """Errors first, then by place, but what only repeats a message comes after all that say something new.

    Of the problems that have one cause in one file, the first.
    """
    every = sorted(problems, key=lambda each: (each.severity != "error", each.path, each.line, each.kind, each.subject))
    firsts: dict[tuple[str, str, str], Problem] = {}
    for problem in every:
        firsts.setdefault((problem.kind, problem.path, problem.subject), problem)
    examples = {(each.severity, each.message): each for each in reversed(firsts.values())}
    return sorted(
        firsts.values(), key=lambda each: (each.severity != "error", examples[each.severity, each.message] is not each)
    )


def _keys(problem: Problem) -> dict[str, Json]:
    identity = f"{problem.kind}\n{problem.path}\n{problem.subject}".encode(errors="replace")
    return {
        **{key: getattr(problem, key) for key in ("kind", "severity", "path", "line", "object", "message", "fix")},
        "fingerprint": blake2b(identity, digest_size=8).hexdigest(),
    }


def totals(problems: Sequence[dict[str, Json]]) -> dict[str, Json]:
    errors = sum(each["severity"] == "error" for each in problems)
    by_kind = Counter(each["kind"] for each in problems)
    # `warnings` is every result's own key.
    return {
        "total": len(problems),
        "errorCount": errors,
        "warningCount": len(problems) - errors,
        "byKind": dict(by_kind.most_common()),
    }


def _unverified_keys(unverified: Sequence[Unverified], reason: str | None) -> dict[str, Json]:
    """What could not be verified, for a result. Without a reason, only the counts."""
    counts: Counter[str] = Counter()
    for each in unverified:
        counts[each.target] += each.count
    first_in = {each.target: each.path for each in reversed(unverified)}
    most = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:_TARGETS_SHOWN]
    shown = [{"target": target, "references": count, "firstIn": first_in[target]} for target, count in most]
    keys = {"references": counts.total(), "targets": len(counts)}
    return keys | {"reason": reason, "commonest": shown} if counts and reason else dict(keys)
