"""Patterns that are compiled on first use."""

import pkgutil
import re
from importlib import import_module

import scenewright
from scenewright.regexes import regex


def test_it_keeps_its_flags_and_answers_as_a_compiled_pattern():
    word = regex(r"(?P<first>a)b", re.IGNORECASE)
    assert [word.sub(r"\g<first>", "AB ab") for _ in range(2)] == ["A a", "A a"]
    assert (word.groups, word.flags) == (1, re.IGNORECASE | re.UNICODE)


def test_every_pattern_of_the_source_compiles():
    """Importing its module does not show a mistake in one."""
    names = (each.name for each in pkgutil.walk_packages(scenewright.__path__, "scenewright."))
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    patterns = [each for module in modules for each in vars(module).values() if type(each) is type(regex(""))]
    assert len([each.match for each in patterns]) > 300
