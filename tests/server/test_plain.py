"""The routes for scripts, through an HTTP client that adds no header of its own."""

import json

import pytest

from scenewright.server.service import Service
from tests.clients import appears
from tests.projects import UNITY

STREAMS = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


def call(server, name, arguments=None, route="/rpc"):
    return server.rpc("tools/call", {"name": name, "arguments": arguments}, route)


@pytest.mark.parametrize("route", ["/rpc", "/message", "/RPC/"])
def test_scripts_see_every_tool_in_camel_case_with_no_handshake(server, route):
    names = {tool["name"] for tool in server.rpc("tools/list", route=route)["result"]["tools"]}
    assert names > {"getSceneHierarchy", "setComponentProperty", "searchTools", "badBlock"}
    assert not [name for name in names if "_" in name]


@pytest.mark.parametrize(
    "headers", [{}, {"Accept": "*/*", "Content-Type": "application/x-www-form-urlencoded"}, STREAMS]
)
def test_a_bare_post_to_mcp_behaves_as_for_an_agent(server, headers):
    def post(method, **params):
        reply = server.http("POST", "/mcp", {"jsonrpc": "2.0", "id": "a", "method": method, "params": params}, headers)
        assert (reply.status, reply.json["id"]) == (200, "a")
        return reply.json["result"]

    assert "scene_tree" not in [tool["name"] for tool in post("tools/list")["tools"]]
    assert post("tools/call", name="fail")["isError"] is True
    assert len(post("tools/call", name="many")["content"][0]["text"]) <= 40_000


def test_scripts_get_whole_results(server):
    result = call(server, "many")["result"]
    assert len(result["structuredContent"]["items"]) == 5000
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]


def test_a_tool_is_a_method_whose_result_is_unwrapped(server):
    assert server.rpc("unity/getGameObject", {"path": "/Level/Door"})["result"]["name"] == "Door"
    assert server.rpc("unity/echo", {"text": "plain"})["result"] == "plain"
    assert [block["type"] for block in server.rpc("unity/picture")["result"]["content"]] == ["image", "text"]


def test_a_failed_tool_says_the_same_to_scripts_and_agents(server):
    error = call(server, "getGameObject", {"name": "Dor"})["error"]
    assert error["message"] == call(server, "get_game_object", {"name": "Dor"}, "/mcp")["result"]["content"][0]["text"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("", -32700),
        ('{"method": [1, x]}', -32700),
        (b'{"method": "\xff"}', -32700),
        pytest.param("[" * 100_000, -32700, id="deep"),
        ('[{"id": 1, "method": "ping"}]', -32600),
        ("7", -32600),
        ({"id": 1}, -32600),
        ({"id": [], "method": "ping"}, -32600),
        ({"jsonrpc": "1.0", "id": 1, "method": "ping"}, -32600),
        ({"id": 1, "method": "getSceneHierarchy"}, -32601),
        ({"id": 1, "method": "unity/noSuchTool"}, -32601),
        ({"id": 1, "method": "tools/call", "params": {"name": "noSuchTool"}}, -32601),
        ({"id": 1, "method": "tools/call", "params": {}}, -32602),
        ({"id": 1, "method": "tools/call", "params": [1]}, -32602),
        ({"id": 1, "method": "unity/sceneTree", "params": {"depth": "deep"}}, -32602),
        ({"id": 1, "method": "unity/fail"}, -32000),
        ({"id": 1, "method": "unity/deleteGameObject", "params": {"name": "Door"}}, -32001),
        ({"id": 1, "method": "unity/getGameObject", "params": {"name": "Nobody"}}, -32002),
        ({"id": 1, "method": "resources/read", "params": {"uri": "unity://nothing"}}, -32002),
    ],
)
def test_each_kind_of_failure_has_the_manuals_code(server, body, code):
    reply = server.http("POST", "/rpc", body)
    assert (reply.status, reply.json["error"]["code"]) == (200, code)
    assert reply.json["id"] == (1 if isinstance(body, dict) and body["id"] == 1 else None)


def test_a_fault_of_our_own_is_an_internal_error(server, monkeypatch):
    monkeypatch.setattr(Service, "list_resources", lambda _self: 1 / 0)
    assert server.rpc("resources/list")["error"]["code"] == -32603


def test_a_body_saved_with_a_bom_is_read(server):
    assert server.http("POST", "/rpc", b'\xef\xbb\xbf{"id": 1, "method": "ping"}\r\n').json["result"] == {}


def test_the_handshake_is_optional_but_answered(server):
    assert server.rpc("initialize")["result"]["protocolVersion"] == "2024-11-05"
    assert server.rpc("initialize", {"protocolVersion": "2025-06-18"})["result"]["protocolVersion"] == "2025-06-18"
    told = server.http("POST", "/rpc", {"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (told.status, told.body) == (202, b"")


@pytest.mark.anyio
async def test_an_mcp_client_can_use_rpc_too(server):
    async with server.client("/rpc") as client:
        assert (await client.call_tool("getGameObject", {"name": "Door"})).structured_content["name"] == "Door"


def test_arguments_sent_as_json_text_are_read_in_a_session_too(server):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    opened = server.http("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}, STREAMS)
    headers = {**STREAMS, "Mcp-Session-Id": opened.headers["Mcp-Session-Id"]}
    params = {"name": "echo", "arguments": '{"text": "wrapped"}'}
    request = {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}
    assert b'"text":"wrapped"' in server.http("POST", "/mcp", request, headers).body
    assert server.http("DELETE", "/mcp", headers=headers).status == 200
    assert server.http("POST", "/mcp", request, headers).status == 404


def test_get_mcp_gives_the_capabilities_unless_a_stream_is_wanted(server):
    described = server.http("GET", "/mcp").json
    assert (described["protocolVersion"], described["capabilities"]["tools"]) == ("2024-11-05", {"listChanged": True})
    assert server.http("GET", "/mcp", headers={"Accept": "text/event-stream"}).status == 405


def test_health_has_the_manuals_keys(server):
    health = server.http("GET", "/health").json
    assert (health["status"], health["transport"], health["sseClients"]) == ("ok", "http", 0)
    assert health["unityVersion"] in (server.editor.root / "ProjectSettings/ProjectVersion.txt").read_text()
    assert health.keys() > {"server", "version", "projectName"}


def test_a_wrong_route_or_method_says_what_there_is(server):
    missing, wrong = server.http("GET", "/api"), server.http("GET", "/rpc")
    assert (missing.status, missing.json["code"], wrong.status, wrong.headers["Allow"]) == (404, 404, 405, "POST")
    assert "/mcp" in missing.json["error"]


def test_history_names_a_script_by_its_user_agent(own_server):
    request = {"id": 1, "method": "unity/renameGameObject", "params": {"name": "Door", "newName": "Gate"}}
    own_server.http("POST", "/rpc", request, {"User-Agent": "curl/8.5.0"})
    assert own_server.rpc("unity/getHistory")["result"]["steps"][0]["client"] == "curl"


@pytest.mark.anyio
async def test_hanging_up_cancels_an_edit(own_server, root):
    before = (root / UNITY.scene).read_bytes()
    connection = own_server.connection()
    connection.request("POST", "/rpc", json.dumps({"id": 1, "method": "unity/renameAndAwait", "params": {"gate": "g"}}))
    await appears(root / "g.started")
    connection.close()
    await appears(root / "g.ended")
    assert "Door" in own_server.rpc("unity/sceneTree")["result"]
    assert (root / UNITY.scene).read_bytes() == before
