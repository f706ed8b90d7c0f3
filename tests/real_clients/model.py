"""A model on loopback that makes a fixed list of tool calls, in the streaming form of each vendor's API."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def walk(value):
    """Every object in some JSON."""
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from walk(each)


def our_tools(request):
    """The tools of ours that a request offers the model, by the end of their names, each with its namespace."""
    found = {}
    for holder in walk(request.get("tools", [])):
        namespace = holder.get("name") if holder.get("type") == "namespace" else None
        for each in holder["tools"] if namespace else [holder]:
            if isinstance(name := each.get("name"), str) and "scenewright" in f"{namespace}{name}":
                found.setdefault(name.rpartition("scenewright")[2].lstrip("_"), (name, namespace))
    return found


def _anthropic(request, call):
    block = (
        {"type": "tool_use", "id": call["id"], "name": call["name"], "input": {}}
        if call
        else {"type": "text", "text": ""}
    )
    delta = (
        {"type": "input_json_delta", "partial_json": json.dumps(call["arguments"])}
        if call
        else {"type": "text_delta", "text": "Done."}
    )
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{len(request['messages'])}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
    }
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(_request, call):
    item = {"type": "message", "role": "assistant", "id": "m", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        item = {"type": "function_call", "call_id": call["id"], "name": call["name"], "namespace": call["namespace"]}
        item["arguments"] = json.dumps(call["arguments"])
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def _google(_request, call):
    part = {"functionCall": {"name": call["name"], "args": call["arguments"]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_ROUTES = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}


@contextmanager
def scripted_model(calls):
    """Gives its address, and the list of the requests that offered our tools."""
    requests, pending = [], list(calls)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            events = next((each for end, each in _ROUTES.items() if self.path.partition("?")[0].endswith(end)), None)
            if events is None:
                return self.send_error(404)
            call = None
            if offered := our_tools(request):
                requests.append(request)
                if pending:
                    tool, arguments = pending.pop(0)
                    name, namespace = offered[tool]
                    call = {"id": f"call_{len(requests)}", "name": name, "namespace": namespace, "arguments": arguments}
            elif pending and "WaitForMcpServers" in str(request.get("tools")):
                # Claude Code goes on without a server that has not started in two seconds, and offers this.
                call = {"id": "wait", "name": "WaitForMcpServers", "arguments": {}}
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events(request, call):
                kind = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
