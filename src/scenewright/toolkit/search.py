"""Ranks tools by what someone wants to do."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from weakref import WeakKeyDictionary

from rapidfuzz import process
from rapidfuzz.distance import OSA
from snowballstemmer.english_stemmer import EnglishStemmer  # type: ignore[import-untyped]

from scenewright.regexes import regex
from scenewright.toolkit.names import fold, snake
from scenewright.toolkit.tool import SCENE, Tool

# How much a word counts by where a tool has it.
_NAME, _SUMMARY, _DETAILS, _TOOLSET, _ARGUMENT, _ARGUMENT_DOC = 3.0, 1.4, 0.7, 0.6, 0.7, 0.35
# How much it counts by how it follows from the request.
_SAID, _MEANT, _MISSPELT, _BEGUN, _IN_IDIOM = 1.0, 0.75, 0.7, 0.5, 0.5
# How much a word, and two words in a row, count when people use them to ask for the tool.
_PHRASED, _PHRASED_PAIR = 1.6, 1.0
_LONGEST_QUERY = 500
_PARTICLES = {"off", "on", "out", "back", "away"}

_WORD = regex(r"[^\W_]+")
_SENTENCE_END = regex(r"(?<=[.!?])\s")
_TOOL_NAME = regex(r"\b[a-z]+(?:_[a-z]+)+\b")

_weights: WeakKeyDictionary[Tool, dict[str, float]] = WeakKeyDictionary()


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))  # A stemmer holds state, so threads cannot share one.


def _words(text: str) -> list[str]:
    return _WORD.findall(snake(text).casefold())


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in _words(text)]


def _split_verbs(words: list[str]) -> Iterator[tuple[str, str]]:
    """The possible verbs of each particle, as in "take the collider off"."""
    for place, word in enumerate(words):
        if word in _PARTICLES:
            yield from ((verb, word) for verb in words[max(place - 5, 0) : place])


def _rows(name: str) -> Iterator[tuple[str, str, str]]:
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        yield line.partition("#")[0].partition(":")


@cache
def phrasings() -> dict[str, list[str]]:
    """The ways in which people ask for a built-in tool, by its name."""
    return {name: phrases.split(",") for name, colon, phrases in _rows("phrasings.txt") if colon}


def unoffered(query: str, found: Sequence[Tool]) -> str | None:
    """What to say if a request is for something that no tool does. A project's own tool may do it after all."""
    # "A baked light" and "installed packages" name a thing, not a job.
    asked = {_stem(word) for word in _words(query[:_LONGEST_QUERY]) if not word.endswith("ed")}
    for phrases, answer, unless in _unoffered_jobs():
        meant = [words for words in phrases if words <= asked]
        if not meant or any(tool.name == unless for tool in found):
            continue
        own = (set(_stems(" ".join(_phrases(tool)))) for tool in found if tool.name not in phrasings())
        if not any(words <= said for said in own for words in meant):
            return answer
    return None


@cache
def _unoffered_jobs() -> list[tuple[list[set[str]], str, str]]:
    """For each job the stems of its phrases, what to say, and the tool that does it in some projects."""
    rows = ((phrases, answer.partition(" | ")) for phrases, colon, answer in _rows("unoffered.txt") if colon)
    return [
        ([set(_stems(phrase)) for phrase in phrases.split(",")], answer.strip(), unless.strip())
        for phrases, (answer, _, unless) in rows
    ]


def _phrases(tool: Tool) -> list[str]:
    """A project's own tool has none listed, and is asked for in its author's words."""
    return phrasings().get(tool.name) or [tool.name, _SENTENCE_END.split(tool.description, maxsplit=1)[0]]


def _pairs(stems: list[str]) -> Iterator[str]:
    """Each two words in a row, with and without the little words between."""
    ignored = _vocabulary()[0]
    telling = [stem for stem in stems if stem not in ignored]
    for first, second in {*pairwise(stems), *pairwise(telling)}:
        if not {first, second} <= ignored:
            yield f"{first} {second}"


@cache
def _vocabulary() -> tuple[set[str], dict[tuple[str, ...], set[str]]]:
    """The words to ignore, and what each word or pair of words may mean."""
    ignored: set[str] = set()
    meanings: dict[tuple[str, ...], set[str]] = {}
    for said, colon, meant in _rows("vocabulary.txt"):
        if not colon:
            ignored.update(_stems(said))
            continue
        for phrase in said.split(","):
            meanings.setdefault(tuple(_stems(phrase))[:2], set()).update(_stems(meant))
    return ignored, meanings


def _texts(tool: Tool) -> Iterator[tuple[float, str]]:
    # A description names the tools to call next, which says nothing of what this one does.
    summary, *details = _SENTENCE_END.split(_TOOL_NAME.sub("", tool.description), maxsplit=1)
    yield from ((_NAME, tool.name), (_SUMMARY, summary), (_DETAILS, "".join(details)), (_TOOLSET, tool.toolset.name))
    arguments = {key: schema for key, schema in tool.input_schema["properties"].items() if key != SCENE}
    yield from ((_PHRASED, phrase) for phrase in _phrases(tool))
    yield _ARGUMENT, " ".join(arguments)
    docs = (f"{schema.get('description', '')} {' '.join(schema.get('enum', ()))}" for schema in arguments.values())
    yield _ARGUMENT_DOC, _TOOL_NAME.sub("", " ".join(docs))


def _weigh(tool: Tool) -> dict[str, float]:
    if tool not in _weights:
        weights: dict[str, float] = {}
        for weight, text in _texts(tool):
            for stem in set(_stems(text)):
                # The best place counts in full, and each further one a little.
                known = weights.get(stem, 0)
                weights[stem] = max(known, weight) + min(known, weight) / 4
        for phrase in _phrases(tool):
            weights |= dict.fromkeys(_pairs(_stems(phrase)), _PHRASED_PAIR)
        _weights[tool] = weights
    return _weights[tool]


class Index:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = tools
        self._numbers = {fold(tool.name): number for number, tool in enumerate(tools)}
        self._name_shares: dict[str, list[tuple[int, float]]] = {}
        self._postings: dict[str, dict[int, float]] = {}
        for number, tool in enumerate(tools):
            for stem in (name := set(_stems(tool.name))):
                self._name_shares.setdefault(stem, []).append((number, 1 / len(name)))
            for stem, weight in _weigh(tool).items():
                self._postings.setdefault(stem, {})[number] = weight
        for postings in self._postings.values():
            # A word is as common as the weight that it has elsewhere, so "name" in every argument list still counts.
            share = sum(min(weight / _SUMMARY, 1) for weight in postings.values())
            rarity = math.log(1 + len(tools) / (share + 2))
            for number in postings:
                postings[number] *= rarity
        self._spellings = sorted(
            {*(s for s in self._postings if " " not in s), *(said[0] for said in _vocabulary()[1])}
        )

    def search(self, query: str) -> list[Tool]:
        scores: defaultdict[int, float] = defaultdict(float)
        covered: dict[str, float] = {}
        for readings in self._readings(query[:_LONGEST_QUERY]):
            for number, score in self._best(readings).items():
                scores[number] += score
            covered |= {stem: max(trust, covered.get(stem, 0)) for stem, trust in readings.items()}
        # A tool whose whole name was asked for beats one that shares a word with the request.
        asked: defaultdict[int, float] = defaultdict(float)
        for stem, trust in covered.items():
            for number, share in self._name_shares.get(stem, ()):
                asked[number] += trust * share
        for number, share in asked.items():
            scores[number] *= 1 + share
        for named in (query.replace(" ", ""), *(word for word in query.split()[:50] if len(_words(word)) > 1)):
            if (exact := self._numbers.get(fold(named.strip("`'\".,()")))) is not None:
                scores[exact] += 1_000
        return [self._tools[number] for number in sorted(sorted(scores), key=scores.__getitem__, reverse=True)]

    def _best(self, readings: dict[str, float]) -> dict[int, float]:
        """What one word of the request adds to each tool: its best reading in full, and the others a little."""
        best: dict[int, float] = {}
        for stem, trust in readings.items():
            for number, weight in self._postings.get(stem, {}).items():
                score, known = weight * trust, best.get(number, 0)
                best[number] = score + known / 4 if score > known else known + score / 4
        return best

    def _readings(self, query: str) -> Iterator[dict[str, float]]:
        """For each word or phrase of a request, the stems that it may stand for and how far to trust each."""
        ignored, meanings = _vocabulary()
        words = _words(query)
        stems = [_stem(word) for word in words]
        yield from ({pair: _SAID} for pair in sorted(_pairs(stems)))
        idioms: set[str] = set()
        for first, second in dict.fromkeys((*pairwise(words), *_split_verbs(words))):
            if meant := meanings.get((_stem(first), _stem(second))):
                idioms |= {_stem(first), _stem(second)}
                yield dict.fromkeys(meant, _SAID)
            # "rigid body" and "RigidBody" are both a rigidbody.
            elif (joined := _stem(first + second)) in self._postings or (joined,) in meanings:
                yield dict.fromkeys(meanings.get((joined,), ()), _MEANT) | {joined: _SAID}
        for stem in dict.fromkeys(stems):
            if stem in ignored and not ignored.issuperset(stems):
                continue
            readings: dict[str, float] = {}
            is_known = stem in self._postings or (stem,) in meanings
            said = _IN_IDIOM if stem in idioms else _SAID
            for spelling, trust in ({stem: said} if is_known else self._near(stem)).items():
                readings |= dict.fromkeys(meanings.get((spelling,), ()), trust * _MEANT) | {spelling: trust}
            yield readings

    def _near(self, stem: str) -> dict[str, float]:
        """Known words that an unknown one may be the start of, or a typo for."""
        if not stem.isascii():  # Some scripts put no spaces between words.
            return {known: _BEGUN for known in self._spellings if stem in known}
        if len(stem) < 3 or not stem.isalpha():
            return {}
        near = {known: _BEGUN for known in self._spellings if known.startswith(stem)}
        slips = 2 if len(stem) > 6 else len(stem) // 4
        typos = process.extract(stem, self._spellings, scorer=OSA.distance, score_cutoff=slips, limit=3)
        # Short words are often one slip from each other (door, floor), and a slip seldom hits the first letter.
        trust = _MISSPELT if len(stem) > 4 else _BEGUN / 2
        return near | {known: trust for known, _distance, _index in typos if known[0] == stem[0]}
