"""`regex`: a module's pattern that is compiled on first use, since a call uses few of the hundreds that it imports."""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, pattern: Any, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use its own methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(pattern, flags))
