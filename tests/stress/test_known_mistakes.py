import re
from pathlib import Path

HERE = Path(__file__).parent


def test_every_known_mistake_still_has_its_test():
    sources = "".join(path.read_text("utf-8") for path in HERE.parent.rglob("test_*.py"))
    _heading, *rows = (HERE / "known_mistakes.tsv").read_text("utf-8").splitlines()
    assert {row.split("\t")[1] for row in rows} - set(re.findall(r"def test_(\w+)", sources)) == set()
