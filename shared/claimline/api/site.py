"""Serves the web client's files. On Google Cloud, Firebase Hosting does this instead."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).parent.parent / "web"

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "manifest-src 'self'",
    "worker-src 'self'",
    # A file that the reader chose to play along with.
    "media-src blob:",
    "frame-src https://www.youtube-nocookie.com",
    "connect-src 'self' https://identitytoolkit.googleapis.com https://securetoken.googleapis.com",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With these, the browser refuses to parse any string as HTML.
    "require-trusted-types-for 'script'",
    "trusted-types worker",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    # File names carry no version, so a browser must ask whether its copy is still current.
    "Cache-Control": "no-cache",
}
"""Sent with every file of the client by Firebase Hosting, where HTTP/2 packs repeated headers."""
_RUNS_ALONE = ("/", "/index.html", "/sw.js")
# Any other file is run under its page's policy. Over HTTP/1.1, repeating that one in some forty
# answers would be a tenth of the first load, so each has a shorter one, which allows nothing.
_PART_HEADERS = {"Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'"}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(
            HEADERS if scope["path"] in _RUNS_ALONE else HEADERS | _PART_HEADERS
        )
        return response


def add_site(app: Starlette) -> None:
    """Serve the web client's files from the app.

    Each has its own route, so that any other address is still the API's to refuse.
    """
    # The registry of Windows may call a script plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    files = GZipMiddleware(_Files(directory=FOLDER, html=True))
    paths = [file.relative_to(FOLDER).as_posix() for file in FOLDER.rglob("*.*")]
    app.router.routes += [Route(f"/{path}", files) for path in ("", *paths)]
