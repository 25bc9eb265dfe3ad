"""An HTTP server on loopback that answers with a function and keeps what it was sent."""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` is bytes, text, a JSON value, or an iterator of bytes to stream."""

    body: object = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    def parts(self) -> tuple[dict[str, str], Iterable[bytes]]:
        body, kind = self.body, "application/octet-stream"
        if isinstance(body, dict | list):
            body, kind = json.dumps(body).encode(), "application/json"
        elif isinstance(body, str):
            body, kind = body.encode(), "text/html; charset=utf-8"
        if isinstance(body, bytes):
            return {"Content-Type": kind, "Content-Length": str(len(body))} | self.headers, [body]
        return {"Content-Type": kind} | self.headers, body


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        address = urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return  # Its client was killed while sending.
        query = dict(parse_qsl(address.query))
        request = Request(self.command, address.path, query, self.headers, body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        headers, chunks = reply.parts()
        try:
            self.send_response(reply.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in chunks:
                self.wfile.write(chunk)
        except ConnectionError:
            pass  # The client gave up, which is what some tests are about.

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *_):
        pass


class _KeepingOpen(_Handler):
    """Every answer must have a known length."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Its client was killed between two requests.
            super().handle()


class Loopback(ThreadingHTTPServer):
    """`with Loopback(lambda request: Reply({...})) as server: ... server.url`"""

    request_queue_size = 256
    block_on_close = False

    def __init__(self, answer, keep_open=False):
        super().__init__(("127.0.0.1", 0), _KeepingOpen if keep_open else _Handler)
        self.answer = answer
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
