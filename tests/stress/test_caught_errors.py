"""A user's tool that catches an error and carries on."""

import pytest

from tests.projects import contents, sbox_project, unity_project
from tests.toolbox import toolbox

TOOL = """
@tool
def stubborn(editor: Editor) -> str:
    scene = editor.scene
    door, patrol = scene.find("Door"), scene.find("Player").component("Patrol")
    try:
        {attempt}
    except ToolError:
        scene.create("Afterwards")
        return "caught"
    return "not refused"
"""


@pytest.fixture(params=[unity_project, sbox_project])
def box(request, tmp_path):
    with toolbox(tmp_path, request.param) as made:
        yield made


@pytest.mark.parametrize(
    "attempt",
    [
        "door.add_component('BoxCollider', {'nonsense': 1})",
        "patrol.update({'speed': 9, 'nonsense': 1})",
        "scene.create('Half', position='nonsense')",
        "editor.assets.create('Assets/Half', 'Material', {'nonsense': [1, 2, {}]})",
        "editor.call('create_game_object', {'name': 'Half', 'components': [{'type': 'Nonsense'}]})",
    ],
)
def test_an_edit_that_failed_half_done_fails_the_call_even_if_it_is_caught(box, attempt):
    box.write(TOOL.format(attempt=attempt))
    before = contents(box.root)
    message = str(box.failure("stubborn"))
    assert "half done" in message and "nonsense" in message.lower()
    assert contents(box.root) == before
    assert box.call("create_game_object", name="Next")["step"] == 1
    assert not {"Half", "Afterwards"}.intersection(box.names())


def test_a_refusal_that_changed_nothing_may_be_caught(box):
    for attempt in (
        "patrol['speed'] = 'fast'",
        "patrol['target'] = 'Nobody'",
        "patrol.edit_list('words', 'remove', 9)",
        "door.add_component('Nonsense')",
        "door.add_component('Transform')",
        "door.parent.move_to(door)",
        "door.set_transform(position='nonsense')",
        "scene.find('Bulb').move_to(None)",
        "scene.instantiate('Assets/Nonsense.prefab')",
        "editor.assets.get('Assets/Lamp.prefab').delete()",
        "editor.call('delete_game_object', {'target': 'Crate'})",
    ):
        box.write(TOOL.format(attempt=attempt))
        assert "caught" in str(box.call("stubborn")), attempt
    assert box.names().count("Afterwards") == 11
