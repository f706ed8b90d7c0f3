import json

from hypothesis import given, settings
from hypothesis import strategies as st

from scenewright.formats import jsonc

KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.sampled_from([1, None, "// x", '",}', "/*", []]), lambda inner: st.dictionaries(KEYS, inner), max_leaves=6
)
GAPS = st.sampled_from(["", "", " ", "\n  ", "\r\n\t", ' /* NOTE ", } */ ', " // NOTE {,\n"])


def spelt(value, draw):
    """As a person might have typed it."""
    if not isinstance(value, dict):
        return draw(GAPS) + json.dumps(value) + draw(GAPS)
    members = [f"{spelt(key, draw)}:{spelt(member, draw)}" for key, member in value.items()]
    last = "," if members and draw(st.booleans()) else ""
    return f"{draw(GAPS)}{{{','.join(members)}{last}{draw(GAPS)}}}{draw(GAPS)}"


@settings(max_examples=300)
@given(st.dictionaries(KEYS, VALUES), st.data())
def test_a_member_comes_and_goes_and_every_other_value_and_comment_stays(document, data):
    text = spelt(document, data.draw)
    assert jsonc.loads(text) == document
    keys, holder = [], document
    while (inner := [key for key in holder if isinstance(holder[key], dict)]) and data.draw(st.booleans()):
        keys.append(data.draw(st.sampled_from(inner)))
        holder = holder[keys[-1]]
    added = jsonc.with_member(text, [*keys, "new", "url"], "é")
    holder["new"] = {"url": "é"}
    assert (jsonc.loads(added), added.count("NOTE")) == (document, text.count("NOTE"))
    gone = data.draw(st.sampled_from(list(holder)))
    del holder[gone]
    removed = jsonc.without_member(added, [*keys, gone])
    assert jsonc.loads(removed) == document
    assert gone != "new" or removed.count("NOTE") == text.count("NOTE")


def test_a_file_of_only_comments_gets_an_object_below_them():
    assert jsonc.with_member("// soon", ["a"], 1) == '// soon\n{\n  "a": 1\n}\n'
