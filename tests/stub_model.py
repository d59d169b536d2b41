"""An OpenAI-compatible server on loopback that answers from a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SILENCE = object()
"""In a script: never answer."""
TRICKLE = object()
"""In a script: send a space every moment, as gateways do to keep a connection open, and never finish."""


class Response(NamedTuple):
    body: object
    """Bytes as they are; anything else as JSON."""
    status: int = 200
    headers: tuple = ()


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return Response({"object": "chat.completion", "choices": [choice]})


def proposes(*proposals):
    """The challenger's reply."""
    return completion(json.dumps({"proposals": proposals}))


def point(proposal, text, *citations, **more):
    return {"proposal": proposal, "point": text, "citations": list(citations), **more}


def says(*points):
    """The defender's or the judge's reply."""
    return completion(json.dumps({"points": points}))


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        response = self.server.script.pop(0) if self.server.script else completion('{"proposals": [], "points": []}')
        if response is SILENCE:
            self.server.closing.wait()
            return
        if response is TRICKLE:
            self.send_response(200)
            self.end_headers()
            with suppress(ConnectionError):
                while not self.server.closing.wait(0.05):
                    self.wfile.write(b" ")
            return
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in (("Content-Type", "application/json"), ("Content-Length", len(data)), *response.headers):
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def stub_model():
    """Has `url`, `script` and `requests`. Once the script is used up, every role has nothing to say."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.closing = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
