"""A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Gemini as the coding agents use them."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 10
"""What each request is said to have cost."""


class Request(NamedTuple):
    body: str
    tools: list[str]
    """The names of the tools on offer. One in a namespace is `NAMESPACE.NAME`."""
    results: list[str]
    """What the tools that were called so far have answered."""


class Calls(NamedTuple):
    """A turn that calls tools, each given as its name and its arguments. A turn that only speaks is a string."""

    calls: list[tuple[str, dict | str]]


class Refusal(NamedTuple):
    status: int
    error: dict


class Anthropic:
    @staticmethod
    def read(body):
        blocks = [block for message in body["messages"] for block in message["content"] if isinstance(block, dict)]
        results = [block["content"] for block in blocks if block["type"] == "tool_result"]
        return [tool["name"] for tool in body.get("tools", ())], results

    @staticmethod
    def events(turn, number):
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "stub", "content": []}
        yield {"type": "message_start", "message": message | {"usage": usage}}
        if isinstance(turn, str):
            blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": turn})]
        else:
            blocks = [
                (
                    {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": {}},
                    {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
                )
                for index, (name, arguments) in enumerate(turn.calls)
            ]
        for index, (block, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        reason = "end_turn" if isinstance(turn, str) else "tool_use"
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
        yield {"type": "message_stop"}


class OpenAI:
    @staticmethod
    def read(body):
        tools = []
        for tool in (tool for holder in (body, *body["input"]) for tool in holder.get("tools", ())):
            name = tool.get("name", tool["type"])
            tools += [f"{name}.{inner['name']}" for inner in tool["tools"]] if "tools" in tool else [name]
        return tools, [item["output"] for item in body["input"] if "output" in item]

    @staticmethod
    def events(turn, number):
        response = {"id": f"response_{number}"}
        yield {"type": "response.created", "response": response}
        if isinstance(turn, str):
            items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}]
        else:
            items = [
                {
                    "call_id": f"call_{number}_{index}",
                    "namespace": name.rpartition(".")[0] or None,
                    "name": name.rpartition(".")[2],
                }
                | (
                    {"type": "custom_tool_call", "input": arguments}
                    if isinstance(arguments, str)
                    else {"type": "function_call", "arguments": json.dumps(arguments)}
                )
                for index, (name, arguments) in enumerate(turn.calls)
            ]
        yield from ({"type": "response.output_item.done", "item": item} for item in items)
        total = INPUT_TOKENS + OUTPUT_TOKENS
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": total}
        yield {"type": "response.completed", "response": response | {"usage": usage}}


class Gemini:
    @staticmethod
    def read(body):
        tools = [one["name"] for tool in body.get("tools", ()) for one in tool.get("functionDeclarations", ())]
        parts = [part for content in body["contents"] for part in content["parts"]]
        return tools, [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]

    @staticmethod
    def events(turn, _number):
        if isinstance(turn, str):
            parts = [{"text": turn}]
        else:
            parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in turn.calls]
        total = INPUT_TOKENS + OUTPUT_TOKENS
        usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS, "totalTokenCount": total}
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        yield {"candidates": [candidate], "usageMetadata": usage}


APIS = {"/messages": Anthropic, "/responses": OpenAI, ":streamGenerateContent": Gemini, ":generateContent": Gemini}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = self.path.partition("?")[0]
        api = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.server.others.append(body)
            return self.send_error(404)
        tools, results = api.read(json.loads(body))
        request = Request(body, tools, [json.dumps(result) for result in results])
        self.server.requests.append(request)
        turn = self.server.script(request)
        if isinstance(turn, Refusal):
            return self.answer(turn.status, "application/json", json.dumps({"error": turn.error}))
        events = list(api.events(turn, len(self.server.requests)))
        if path.endswith(":generateContent"):
            return self.answer(200, "application/json", json.dumps(events[0]))
        titles = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
        stream = (f"{title}data: {json.dumps(event)}\n\n" for title, event in zip(titles, events, strict=True))
        return self.answer(200, "text/event-stream", "".join(stream))

    def answer(self, status, kind, text):
        # The agent may have been stopped while it waited.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

    def do_CONNECT(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model(script):
    """Serve a model whose turn is `script(request)`. As a proxy, the server refuses every host.

    It keeps the `requests` to the model, the bodies of all `others`, and the hosts that it `refused`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.others, server.refused = script, [], [], []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
