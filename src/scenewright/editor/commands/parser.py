"""Reading one member chain, such as `Debug.Log("hi")`, in which a call takes at most one string."""

import re
from typing import NamedTuple

from scenewright.errors import Forbidden, InvalidArgument
from scenewright.formats.csharp.literals import string
from scenewright.regexes import regex

TEXT = '"..."'
"""What stands for the string in an expression's form."""

_LONGEST = 10_000
_STRING = regex(r'@"(?:[^"]|"")*+"|"(?:[^"\\\r\n]|\\.)*+"')
_CHAIN = regex(r'\w++(?:\((?:"\.\.\.")?\))?(?:\.\w++(?:\((?:"\.\.\.")?\))?)*+')
_SPACE_BY_MARKS = regex(r" ?([.();]) ?")
_NAMESPACE = regex(r"^(?:UnityEngine|UnityEditor)\.(?:SceneManagement\.)?")
_DANGEROUS = regex(
    r"System\.(?:IO\.(?:File\.(?:Delete|WriteAll)|Directory\.Delete)|Diagnostics\.Process|AppDomain|Runtime|"
    r"Net\.(?:WebClient|Http))|FileUtil\.DeleteFileOrDirectory|AssetDatabase\.DeleteAsset|BuildPipeline|"
    r"PlayerPrefs\.Delete|Process\.Start|Assembly\.Load|Activator\.CreateInstance",
    re.IGNORECASE,
)


class Expression(NamedTuple):
    form: str
    """Without spaces or a namespace, and with `TEXT` for its string."""
    text: str


def parse(code: str) -> Expression:
    if len(code) > _LONGEST:
        raise InvalidArgument(f"code is longer than {_LONGEST:,} characters, which is the limit. Give one expression.")
    strings = _STRING.findall(code)
    form = _SPACE_BY_MARKS.sub(r"\1", " ".join(_STRING.sub(TEXT, code).split()))
    # The table would refuse these too. The manual gives them an error code of their own.
    if found := _DANGEROUS.search(form):
        raise Forbidden(f"{found[0]} is forbidden. get_available_commands lists what is allowed.")
    form = form.removeprefix("return ").removesuffix(";")
    if len(strings) > 1 or not _CHAIN.fullmatch(form):
        raise InvalidArgument(
            'code must be one expression, such as Selection.activeGameObject or Debug.Log("message"). No C# is '
            "compiled or run: get_available_commands lists the expressions that are understood."
        )
    try:
        return Expression(_NAMESPACE.sub("", form), str(string(strings[0]).value) if strings else "")
    except ValueError:
        raise InvalidArgument("The string has an escape that is not a character.") from None
