"""Every request here goes to the test's own server on loopback; only its headers name other hosts."""

import json

import pytest

ROUTES = [
    ("GET", "/"),
    ("GET", "/health"),
    ("GET", "/mcp"),
    ("POST", "/mcp"),
    ("DELETE", "/mcp"),
    ("POST", "/rpc"),
    ("OPTIONS", "/rpc"),
    ("POST", "/message"),
    ("GET", "/sse"),
    ("POST", "/messages/"),
]
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
JSON = {"Content-Type": "application/json"}
LIMIT = 16 * 1024 * 1024


@pytest.mark.parametrize(("method", "route"), ROUTES)
def test_another_host_or_origin_is_refused_on_every_route(server, method, route):
    for host in ("game.example", "localhost.game.example:80", "127.0.0.1.game.example"):
        assert server.http(method, route, PING, {**JSON, "Host": host}).status == 421
    for origin in ("https://game.example", "http://localhost.game.example", "null"):
        refused = server.http(method, route, PING, {**JSON, "Origin": origin})
        assert (refused.status, refused.json["code"]) == (403, 403)


@pytest.mark.parametrize("name", ["localhost:6400", "LOCALHOST", "127.0.0.1:9", "[::1]:6400"])
def test_this_machine_is_let_in_by_any_of_its_names(server, name):
    assert server.http("POST", "/rpc", PING, {**JSON, "Host": name, "Origin": f"http://{name}"}).json["result"] == {}


def test_a_page_on_another_local_port_can_neither_post_a_form_nor_pass_a_preflight(server):
    page = {"Origin": "http://localhost:3000"}
    assert server.http("POST", "/rpc", PING, {**page, "Content-Type": "text/plain"}).status == 400
    preflight = server.http("OPTIONS", "/rpc", headers={**page, "Access-Control-Request-Method": "POST"})
    assert preflight.status == 204
    assert not [name for name in preflight.headers if name.lower().startswith("access-control")]


@pytest.mark.parametrize("route", ["/mcp", "/rpc", "/messages/"])
def test_a_request_past_the_limit_is_refused_by_name_before_it_is_read(server, route):
    refused = server.http("POST", route, headers={**JSON, "Content-Length": str(LIMIT + 1)})
    assert refused.status == 413
    assert "16 MiB" in refused.json["error"]


def test_the_limit_holds_for_a_body_of_unstated_length(server):
    assert server.http("POST", "/rpc", iter([b" " * LIMIT, b" "])).status == 413


def test_a_request_at_the_limit_is_served(server):
    body = json.dumps({"id": 1, "method": "unity/length", "params": {"text": "x" * 2**23}}).ljust(LIMIT)
    assert server.http("POST", "/rpc", body).json["result"] == 2**23


@pytest.mark.anyio
@pytest.mark.parametrize(("route", "mode"), [("/mcp", "legacy"), ("/mcp", "auto"), ("/sse", "legacy")])
async def test_sessions_take_more_than_the_sdks_own_4_mib(server, route, mode):
    async with server.client(route, mode=mode) as client:
        assert (await client.call_tool("length", {"text": "x" * 5_000_000})).content[0].text == "5000000"
