"""Which names and values are credentials, and which are a game's own data."""

import re
from functools import lru_cache

from scenewright.regexes import regex

_ANYWHERE = regex(
    r"(api(key|token|secret)|(client|app|consumer|title|developer)secret(key)?|secretaccesskey|netlibkey"
    r"|(access|auth|bearer|refresh|bot)token|(keystore|keyalias|certificate)pass(word|phrase)?|ps[0-9]passcode"
    r"|xboxoneupdatekey)s?$"
)
"""Names that no door, puzzle or item has."""
_PASSWORD = regex(r"(pass(word|wd|code|phrase)|pwd|(keystore|keyalias|certificate)pass)s?$")
_IN_SETTINGS = regex(
    r"(secret|token|clienttokens|credentials?|authorization|connectionstring|commssig"
    r"|(secret|private|access|auth|licen[cs]e|cloud|server|service|client|app|application|sdk|dev|developer|master"
    r"|signing|encryption|subscription|upload|account|admin)keys?)$"
)
_GENERATED = regex(r"(?=.*[0-9])(?=.*[A-Za-z])[A-Za-z0-9+/=_-]{20,}")
_SETTINGS_FILE = regex(
    r"^(project|user)settings/|(settings|credentials|secrets|manifest|services|-lock)\.[a-z]+$|\.(config|[a-z]*proj)$"
)
# Scenes and prefabs are game data whatever their names, and the keys of a collision matrix are the game's tags.
_GAME_DATA = regex(r"\.(unity|scene|prefab)$|(^|/)collision\.config$")
_STEP = regex(r"\.Array\.data|\[[0-9]*\]|k__BackingField")
_SHORTEST_NUMERIC_KEY = 8


def is_settings_file(path: str) -> bool:
    """Whether a plain `password` or `token` in the file is a credential."""
    return bool(_SETTINGS_FILE.search(path.lower())) and not _GAME_DATA.search(path.lower())


@lru_cache(maxsize=4096)
def may_name_secret(name: str, in_settings: bool) -> bool:
    word = _last_word(name)
    return bool(_ANYWHERE.search(word)) or (in_settings and bool(_PASSWORD.search(word) or _IN_SETTINGS.search(word)))


def is_secret(name: str, value: object, in_settings: bool) -> bool:
    """`name` may be a property's whole path. An empty value, a switch, a count or a key code is no secret."""
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        return False
    if not may_name_secret(name, in_settings):
        # A `jumpKey` or `saveKey` holds a word, and a `steamKey` something that a machine made up.
        word = _last_word(name) if in_settings else ""
        return word.endswith("key") and word != "key" and bool(_GENERATED.fullmatch(str(value)))
    if _PASSWORD.search(_last_word(name)):
        return value not in (0, 1, "0", "1")
    return not re.fullmatch(rf"-?[0-9]{{1,{_SHORTEST_NUMERIC_KEY - 1}}}(\.[0-9]+)?", str(value))


@lru_cache(maxsize=4096)
def _last_word(name: str) -> str:
    last = _STEP.sub("", name[-200:]).rpartition(".")[2]
    return re.sub(r"^m_|[^a-z0-9]", "", last.lower())
