"""`claimline smoke`: checks a running service from outside."""

from functools import partial
from typing import Annotated, Any

import httpx
import typer

from claimline.api.site import HEADERS
from claimline.cli.console import AsJson, DataDir, Offline, print_json, print_line
from claimline.errors import BadInput, Unavailable
from claimline.settings.base import General
from claimline.settings.smoke import Smoke
from claimline.tools.smoke import run_checks

_TOKEN = "CLAIMLINE_SMOKE_TOKEN"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
# Hosting's own limit, which leaves room for a cold start.
_REQUEST_SECONDS = 60


def smoke(
    url: Annotated[str, typer.Argument(metavar="URL", help="The service's address.")],
    analyse: Annotated[
        bool,
        typer.Option("--analyse", help=f"Also spend a credit of {_TOKEN}'s account on a claim."),
    ] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check a running service from outside. Without --analyse, this changes nothing."""
    address = _address(url)
    here = address.host in _LOOPBACK
    if General.load(data_dir=data_dir, offline=offline or None).offline and not here:
        raise BadInput("Offline, only a service on this machine can be checked.")
    token = _token(safe=here or address.scheme == "https") if analyse else None
    with httpx.Client(base_url=address, timeout=_REQUEST_SECONDS, trust_env=not here) as http:
        checks = list(run_checks(partial(_send, http), HEADERS, token))
    passed = all(check.passed for check in checks)
    if as_json:
        print_json({"passed": passed, "checks": [check.model_dump() for check in checks]})
    else:
        for check in checks:
            line = f"{'ok' if check.passed else 'FAILS':<6}{check.name:<38} {check.detail}"
            print_line(line)
    if not passed:
        raise typer.Exit(1)


def _address(text: str) -> httpx.URL:
    """Parse a service's address down to its origin, so that the link which `serve` prints can be
    pasted as it is.
    """
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return httpx.URL(scheme=url.scheme, host=url.host, port=url.port)
    except (httpx.InvalidURL, ValueError):
        pass
    raise BadInput("Give the service's address, starting with https:// or http://.")


def _token(*, safe: bool) -> str:
    secret = Smoke.load().smoke_token
    token = secret.get_secret_value().strip() if secret else ""
    if not token or not all("!" <= character <= "~" for character in token):
        raise BadInput(f"--analyse needs an account's token in {_TOKEN}.")
    if not safe:
        raise BadInput("A token is sent only over https, or to this machine.")
    return token


def _send(http: httpx.Client, method: str, path: str, **more: Any) -> httpx.Response:
    try:
        return http.request(method, path, **more)
    except httpx.HTTPError as error:
        raise Unavailable(f"No answer: {type(error).__name__}.") from None
