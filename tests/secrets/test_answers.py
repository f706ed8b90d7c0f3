"""No result, diff, error or log shows a secret, and game data is shown as it is."""

import json
import re
import subprocess

import pytest

from scenewright import ToolError
from scenewright.editor.activity import ActivityFolder
from tests.clients import COMMAND, served
from tests.secrets.conftest import ADDRESS, SHOWN_ADDRESS, replace_in
from tests.toolbox import box  # noqa: F401
from tests.window.driving import agent, api

MASK = "<masked>"
SERVICE = "Assets/BackendSettings.asset"
PATROL = {"target": "Player", "componentType": "Patrol"}


def safe(answer):
    text = answer if isinstance(answer, str) else json.dumps(answer)
    assert "FAKE" not in text and "424242" not in text
    return answer


def git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def test_unity_s_settings_and_packages_come_with_secrets_masked_and_the_rest_whole(unity):
    player = safe(unity.call("get_project_settings", allFields=True))["playerSettings"]
    secrets = "ps4Passcode ps4NPTitleSecret metroCertificatePassword AndroidKeystorePass switchNetLibKey"
    assert [name for name, value in player.items() if value == MASK] == secrets.split()
    assert (player["AndroidKeyaliasName"], player["XboxOneUpdateKey"]) == ("release", "")
    assert player["cloud"] == {"region": "north", "accessKey": MASK}
    safe(unity.call("get_project_settings", sections=["player"], property="ps4Passcode"))
    (package,) = safe(unity.call("get_packages"))["packages"]
    assert package["version"] == "https://<masked>@example.invalid/tools.git#v1"


def test_sbox_s_settings_come_with_secrets_masked_and_a_tag_called_token_whole(sbox):
    safe(sbox.call("get_project_settings", allFields=True))
    settings = safe(sbox.call("get_project_settings"))
    assert settings["playerSettings"]["ServerPassword"] == settings["networkingSettings"]["Secret"] == MASK
    assert settings["collisionSettings"]["Defaults"] == {"token": "Trigger"}


def test_a_component_hides_its_api_key_and_its_url_s_credentials_but_not_a_door_s_password(project):
    safe(project.call("get_component", **PATROL))
    safe(project.call("get_component", **PATROL, brief=True))
    shown = [project.value(name) for name in ("apiKey", "label", "password", "keyName")]
    assert shown == [MASK, SHOWN_ADDRESS, "swordfish", "brass"]


@pytest.mark.parametrize(("name", "whole"), [("apiKey", MASK), ("label", SHOWN_ADDRESS)])
def test_paging_through_a_text_spells_only_its_mask(project, name, whole):
    assert "".join(project.value(name, limit=1, offset=at)["items"] for at in range(len(whole))) == whole


def test_an_asset_of_settings_hides_its_secrets_however_they_are_asked_for(unity):
    read = safe(unity.call("asset_read", path=SERVICE))["properties"]
    assert (read["jumpKey"], read["headers"][1]["value"]) == ("space", "text/plain")
    for name in ("password", "clientTokens[1]", "headers[0].value", "servers[0].token"):
        assert unity.call("asset_read", path=SERVICE, property=name)["properties"].popitem()[1] == MASK
        safe(unity.call("asset_write", path=SERVICE, properties={name: "FAKE_NEW"}))


@pytest.mark.parametrize("name", ["apiKey", "label"])
def test_a_search_answers_a_right_guess_as_it_does_a_wrong_one(project, name):
    def found(comparison, value):
        return project.call("find_in_project", property=name, comparison=comparison, value=value)

    right = "FAKE_API" if name == "apiKey" else ADDRESS
    for comparison, guess in (("equals", right), ("differs", right), ("contains", "FAKE")):
        assert safe(found(comparison, guess)) == found(comparison, guess.replace("FAKE", "WRONG"))
    assert project.call("find_in_project", property="password", value="swordfish")["totalMatches"] == 1


def test_a_batch_cannot_carry_a_secret_into_a_name(project):
    read = {"name": "get_component", "arguments": PATROL | {"brief": True}, "as": "read"}
    rename = {"name": "rename_game_object", "arguments": {"target": "Door", "newName": "$read.values.apiKey"}}
    assert MASK in safe(project.refuses("call_tools", calls=[read, rename]))


def test_dry_runs_and_the_history_mask_changed_lines_and_those_around_them(project):
    edits = [
        ("set_project_setting", {"section": "player", "property": "productName", "value": "Other"}),
        ("set_component_property", PATROL | {"propertyName": "apiKey", "value": "FAKE_NEW"}),
        ("create_prefab", {"target": "Player", "savePath": "Assets/Player.prefab"}),
        ("set_component_property", PATROL | {"propertyName": "apiKey", "value": "FAKE_OVERRIDE"}),
        *project.pick(
            [
                ("set_project_setting", {"section": "player", "property": "ps4Passcode", "value": "FAKE_NEW"}),
                ("asset_write", {"path": SERVICE, "properties": {"headers[0].value": "FAKE_NEW"}}),
                ("delete_asset", {"path": SERVICE}),
            ],
            [("set_project_setting", {"section": "networking", "property": "Secret", "value": "FAKE_NEW"})],
        ),
    ]
    for tool, arguments in edits:
        assert safe(project.call.editor.call(tool, arguments, dry_run=True).data)["diff"]
        step = safe(project.call(tool, **arguments))["step"]
        assert safe(project.call("get_history", step=step))["steps"][0]["diff"]
    assert f"{MASK} -> {MASK}" in project.call("get_history", step=2)["steps"][0]["summary"]
    assert MASK in json.dumps(safe(project.call("get_prefab_overrides", target="Player")))


def test_a_diff_since_a_commit_says_which_secrets_changed_and_not_how(project):
    root = project.root
    for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(root, *arguments)
    files = [file for file in root.rglob("*.*") if ".git" not in file.parts and "FAKE" in file.read_text()]
    for file in files:
        replace_in(file, "FAKE", "FAKE_LATER")
    changes = safe(project.call("diff_scene", path="."))["changes"]
    changed = {each.get("property") for each in changes if each.get("new") == MASK}
    assert changed >= project.pick({"ps4Passcode", "headers[0].value", "apiKey"}, {"Metadata.ServerPassword", "ApiKey"})
    for arguments in ([], *(["--textconv", file] for file in files)):
        printed = subprocess.run([*COMMAND, "diff", *arguments], cwd=root, capture_output=True, text=True, check=True)
        assert MASK in safe(printed.stdout)


def test_errors_warnings_and_the_console_mask_what_a_tool_says(box):  # noqa: F811
    box.write(f"""
        @tool.read_only
        def fetch(editor: Editor, fails: bool = False):
            print("Fetching {ADDRESS}")
            editor.warn('Retrying with {{"apiKey": "FAKE_API"}}')
            if fails:
                raise OSError("No answer from {ADDRESS}")
            return {{"from": "{ADDRESS}"}}
    """)
    assert safe(box.call("fetch"))["from"] == SHOWN_ADDRESS
    assert SHOWN_ADDRESS in safe(str(box.failure("fetch", fails=True)))
    assert SHOWN_ADDRESS in safe(box.console())[0]["message"]


@pytest.mark.parametrize("name", ["ps4Passcode", "metroCertificatePassword", "cloud", "ps4Passcode.x", "cloud[0]"])
@pytest.mark.parametrize("value", [[1], {"x": 1}, "word", None])
def test_a_write_that_does_not_fit_does_not_quote_the_saved_secret(unity, name, value):
    try:
        safe(unity.call("set_project_setting", section="player", property=name, value=value))
    except ToolError as error:
        safe(str(error))


def test_the_window_s_request_log_masks_a_secret_that_an_agent_sends(unity):
    setting = {"section": "player", "property": "cloud.accessKey", "value": "FAKE_NEW"}
    with served(unity.root) as server:
        agent(server, "set_project_setting", **setting)
        agent(server, "call_tools", calls=[{"name": "set_project_setting", "arguments": setting}])
        agent(server, "call_tools", calls=json.dumps([{"name": "set_project_setting", "arguments": setting}]))
        requests = safe(api(server, "state").json)["requests"]
        logged = [safe(api(server, "request", id=each["id"]).json) for each in requests]
        assert logged[0]["arguments"] == setting | {"value": MASK}
        for file in ActivityFolder.of(unity.root).path.rglob("*-*"):
            safe(file.read_text())
        place = {"scene": server.editor.status()["openScene"], "id": agent(server, "get_component", **PATROL)["id"]}
        opened = []
        for _depth in range(3):
            inspected = safe(api(server, "inspect", **place, opened=opened).json)
            opened = re.findall(r'"key": "([^"]+)"', json.dumps(inspected))
        assert MASK in json.dumps(inspected)
