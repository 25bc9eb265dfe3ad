"""The hosted service and its client on a loopback port, with tasks run by hand."""

import mimetypes
import re
import socket
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import uvicorn
from starlette.responses import Response

from claimline.api import site
from claimline.api.app import create_app
from claimline.method.views.one_speaker import spoken_by
from claimline.method.views.teen import teen_view
from claimline.render import export


@contextmanager
def listening(service):
    """Gives the site's address."""
    app = create_app(service)
    site.add_site(app)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def serve_report(page, report):
    """Answers for one fictional report, for states that are laborious to reach by analysing."""
    path = f"**/v1/videos/{report.video.id}"
    answers = {
        path: report.model_dump(mode="json"),
        f"{path}/teen": teen_view(report).model_dump(mode="json"),
        f"{path}/stages/observed": {"observed": report.observed.model_dump(mode="json")},
    }
    for pattern, body in answers.items():
        page.route(pattern, lambda route, _request, body=body: route.fulfill(json=body))

    def one_speaker(route):
        asked = dict(parse_qsl(urlsplit(route.request.url).query))
        body = export(spoken_by(report, asked["speaker"]), "json", teen=asked["teen"] == "true")
        route.fulfill(body=body, content_type="application/json")

    page.route(re.compile(f"/{report.video.id}/export/json.speaker="), one_speaker)


def stand_in(monkeypatch, origins):
    """Points the client and its policy at loopback servers: `{real origin: stand-in}`."""

    def swapped(data):
        for real, loopback in origins.items():
            data = data.replace(real.encode(), loopback.encode())
        return data

    def file_response(_, path, *__):
        return Response(swapped(Path(path).read_bytes()), media_type=mimetypes.guess_type(path)[0])

    policy = swapped(site.HEADERS["Content-Security-Policy"].encode()).decode()
    monkeypatch.setitem(site.HEADERS, "Content-Security-Policy", policy)
    monkeypatch.setattr(site.StaticFiles, "file_response", file_response)
