"""An editor that is reloading, blocked, gone or of another version; and connections that break."""

import json
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from scenewright import Conflict, InvalidArgument, ToolError
from scenewright.engines.unity.link import connection
from scenewright.engines.unity.link.descriptor import read_descriptor
from scenewright.scene.abilities.live import Linking
from tests.engines.unity.link.editor import StandIn, in_the_middle
from tests.projects import UNITY, contents, opened, step, unity_project
from tests.waiting import until

CREATE = step("create_game_object", name="Post", position=[1, 2, 3])


def state(call):
    return call("editor_status")["link"]["state"]


def link_of(call):
    return call.editor.engine.open_editor._link.connection


@contextmanager
def reloading(unity):
    with unity.holding():
        unity("reload")
        until(lambda: b"reloading" in unity.descriptor.read_bytes())
        yield
    unity("ready")


def test_the_descriptor_is_for_its_owner_alone_and_the_status_says_linked(call, unity):
    assert stat.S_IMODE(unity.descriptor.stat().st_mode) == 0o600
    status = call("editor_status")
    assert (status["mode"], status["openScene"], status["playState"]) == ("linked", UNITY.scene, "stopped")
    assert (status["link"]["state"], status["link"]["processId"]) == ("ready", unity.process.pid)


def test_a_call_waits_for_a_reload_and_never_reads_the_file(project, call, unity):
    unity("rename", "Door", "Unsaved")
    assert state(call) == "ready"
    with ThreadPoolExecutor() as pool:
        with reloading(unity):
            waiting = pool.submit(project.children, "Level")
            until(lambda: "running" in call("editor_status"))
            assert state(call) == "reloading"
        assert waiting.result()[0] == "Unsaved"


def test_a_reload_that_does_not_end_is_named(project, unity, impatient):
    with reloading(unity):
        assert "still reloading" in project.refuses("create_game_object", Conflict)


def test_a_blocked_editor_is_named_and_what_was_given_up_does_not_run_later(project, call, unity, meanwhile, impatient):
    before, block = unity("names"), unity.blocked()
    calls = [step("scene_tree"), meanwhile(block.__enter__), CREATE]
    try:
        assert "blocked or busy" in project.refuses("call_tools", Conflict, calls=calls)
        assert state(call) == "blocked or busy"
        assert "dialog" in project.refuses("scene_tree", Conflict)
    finally:
        block.__exit__(None, None, None)
    assert (state(call), unity("names")) == ("ready", before)


def test_a_command_that_raises_a_dialog_says_that_it_has_begun(project, unity, impatient):
    with unity.holding():
        assert "began the request" in project.refuses("execute_menu_item", Conflict, path="Test/Dialog")


def test_an_editor_in_the_background_is_woken_also_after_a_reload(project, unity):
    unity("set", "IsUnfocused", True)
    unity.reload()
    assert project.set("speed", 4)["newValue"] == 4


@pytest.mark.parametrize("request_number", [2, 3, 5])
def test_a_write_whose_reply_a_reload_loses_is_made_once(project, call, unity, request_number):
    unity("set", "ReloadIn", request_number)
    call("call_tools", calls=[CREATE, step("duplicate_game_object", target="Post")])
    assert (unity("get", "Reloads"), unity.listed("names")[-3:]) == ("1", ["Bulb", "Post", "Post (Copy)"])
    assert len(unity.listed("history")) == 1


def test_a_call_that_fails_after_a_reload_is_still_rolled_back(project, unity):
    before = unity("names")
    unity("set", "ReloadIn", 2)
    project.refuses("call_tools", ToolError, calls=[CREATE, step("delete_game_object", target="Nothing")])
    assert (unity("get", "Reloads"), unity("names")) == ("1", before)


def test_a_connection_that_is_lost_during_a_call_rolls_it_back(project, call, unity, meanwhile):
    def cut():
        link_of(call).close()
        until(lambda: "Post" not in unity("names"))

    calls = [CREATE, meanwhile(cut), step("create_game_object", name="Second")]
    assert "connection was lost" in project.refuses("call_tools", Conflict, calls=calls)
    assert (unity.listed("names")[-1], unity("history")) == ("Bulb", "")


def test_a_write_that_never_arrived_is_not_sent_again(project, call, unity, monkeypatch):
    call("scene_tree")
    exchange, sent = link_of(call)._exchange, []

    def losing(request, *more):
        sent.append(request)
        if request["op"] == "create":
            raise ConnectionError
        return exchange(request, *more)

    monkeypatch.setattr(link_of(call), "_exchange", losing)
    assert "not applied" in project.refuses("create_game_object", Conflict, name="Post")
    (lost,) = [each for each in sent if each["op"] == "create"]
    assert exchange(lost, link_of(call)._deadline())["error"] == "refused"  # Nor does it run if it comes late.
    assert "Post" not in unity("names")


def test_an_editor_that_crashes_ends_the_call_and_the_next_says_that_it_works_on_files(command, tmp_path):
    root = unity_project(tmp_path)
    with StandIn(command, root) as unity, opened(root) as call:
        crash = in_the_middle(call, lambda: (unity.process.kill(), unity.process.wait()))
        before = contents(root)
        with pytest.raises(Conflict, match="has gone"):
            call("call_tools", calls=[CREATE, crash, CREATE])
        assert (contents(root), state(call), call("editor_status")["mode"]) == (before, "gone", "files")
        assert "works on the files" in str(call("get_game_object", target="Door")["warnings"])
        assert call("create_game_object")["step"]
        assert contents(root) != before


def test_an_editor_that_quits_takes_its_descriptor_away(command, tmp_path):
    root = unity_project(tmp_path)
    with StandIn(command, root) as unity, opened(root) as call:
        call("scene_tree")
        unity("quit")
        assert unity.process.wait(30) == 0
        assert not unity.descriptor.exists()
        with pytest.raises(ToolError, match="scenewright link"):
            call.editor.main_thread(lambda: call.editor.ability(Linking).required())
        assert call("compile_status")["compiler"] is None


@pytest.mark.parametrize("role", ["batch", "worker", "profiler"])
def test_unitys_other_processes_do_not_listen(command, tmp_path, role):
    with StandIn(command, unity_project(tmp_path), role) as other:
        assert "Not listening" in other("window")
        assert not other.descriptor.exists()


def test_another_version_is_named_with_the_way_out(project, call, unity):
    with unity.misdescribed(protocol=99):
        assert "scenewright link" in project.refuses("create_game_object", Conflict)
        assert state(call) == "wrong version"


def test_a_wrong_token_is_refused(project, unity, impatient):
    with unity.misdescribed(token="0" * 64):
        assert "token is wrong" in project.refuses("create_game_object", Conflict)


def test_the_descriptor_of_another_project_never_leads_to_its_editor(unity, tmp_path, impatient):
    root = unity_project(tmp_path)
    (descriptor := root / "Library/Scenewright/link.json").parent.mkdir(parents=True)
    descriptor.write_text(json.dumps(unity.described | {"project": str(root)}))
    with opened(root) as call:
        with pytest.raises(Conflict, match="another project open"):
            call("create_game_object", name="Post")
        descriptor.write_text(json.dumps(unity.described))
        assert "copied here" in str(call("create_game_object", name="Post")["warnings"])
    assert "Post" not in unity("names")


def test_a_damaged_descriptor_of_an_open_editor_is_no_leave_to_edit_files(project, unity):
    instance = unity.root / "Library/EditorInstance.json"
    instance.write_text(json.dumps({"process_id": unity.process.pid}))
    try:
        with unity.misdescribed("{"):
            assert "damaged" in project.refuses("create_game_object", Conflict)
    finally:
        instance.unlink()


def framed(content):
    return len(content).to_bytes(4) + content


@pytest.mark.parametrize(
    "says", [b"HTTP/1.1 400 Bad Request\r\n\r\n", framed(b'{"protocol":2,"nonce":"a"}') + framed(b'{"ok":"trust me"}')]
)
def test_another_program_on_the_port_gets_neither_token_nor_request(project, unity, impatient, says):
    heard = []

    def pretend():
        with suppress(OSError):
            while True:
                with other.accept()[0] as client, suppress(ConnectionError):
                    client.sendall(says)
                    heard.append(client.makefile("rb").read())

    with socket.create_server(("127.0.0.1", 0)) as other, unity.misdescribed(port=other.getsockname()[1]):
        threading.Thread(target=pretend, daemon=True).start()
        assert "does not lead to its link" in project.refuses("create_game_object", Conflict)
    assert not any(word in b"".join(heard) for word in (unity.described["token"].encode(), b'"op"'))


MALFORMED = [b"{", b"[1]", b"{}", b'{"op":null}', b'{"op":"logs","after":null}', b'"\\u-123"', b"[" * 5000, b"\xff\xfe"]


@pytest.mark.parametrize("is_greeted", [True, False])
def test_a_malformed_or_oversized_message_gets_an_error_and_harms_nothing(call, unity, is_greeted):
    found = read_descriptor(unity.root)
    for message in (*map(framed, MALFORMED), (2**31 - 1).to_bytes(4), b"GET "):
        if is_greeted:
            client = connection._connected(found, 30)
        else:
            client = socket.create_connection(("127.0.0.1", found.port), 30)
            connection._receive(client, 1000)
        with client:
            client.sendall(message)
            assert connection._receive(client, 1000)["error"] == "malformed", message
    assert state(call) == "ready"


def test_a_request_before_the_greeting_is_not_run(unity):
    with socket.create_connection(("127.0.0.1", unity.described["port"]), 30) as client:
        connection._receive(client, 1000)
        client.sendall(framed(b'{"op":"create","name":"Post","scene":"%s","within":9}' % UNITY.scene.encode()))
        assert "error" in connection._receive(client, 1000)
    assert "Post" not in unity("names")


def test_a_change_too_large_to_send_is_refused_and_the_rest_taken_back(project, unity, monkeypatch):
    monkeypatch.setattr(connection, "LONGEST_REQUEST", 1 << 20)
    large = step("rename_game_object", target="Door", newName="x" * (1 << 20))
    assert "at most 1 MiB" in project.refuses("call_tools", InvalidArgument, calls=[CREATE, large])
    assert unity("history") == ""
