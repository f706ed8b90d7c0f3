import json

from scenewright.scene.folding import fold, fold_all, unfold


def test_a_long_list_deep_in_a_struct_is_folded_where_it_is():
    value = {"name": "curve", "keys": list(range(60))}
    assert fold(value) == {"name": "curve", "keys": {"items": list(range(50)), "total": 60, "offset": 0}}


def test_an_enum_with_many_options_is_never_folded():
    key = {"index": 0, "name": "Key0", "value": 0, "options": [f"Key{at}" for at in range(900)]}
    assert fold([key]) == [key]


def test_many_large_members_together_fit_one_result():
    module = {f"member{at}": {"curve": list(range(40))} for at in range(60)}
    assert len(json.dumps(fold_all([module] * 30))) < 40_000


def test_paging_through_a_large_struct_gives_every_member_once():
    value = {f"member{at}": "x" * 900 for at in range(100)}
    seen = {}
    while len(seen) < len(value):
        page = unfold(value, None, len(seen))
        assert (page["total"], page["offset"]) == (100, len(seen))
        assert page["items"]
        seen |= page["items"]
    assert seen == value


def test_an_offset_past_the_end_gives_no_items():
    assert unfold([1, 2], None, 10**30) == {"items": [], "total": 2, "offset": 10**30}
