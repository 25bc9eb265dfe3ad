"""What each folder under functions/ binds its trigger to."""

import gc
import os

from starlette.types import ASGIApp, Receive, Scope, Send

from claimline.api.middleware.watchdog import ended_if_stuck
from claimline.api.optional_imports import skip_optional_imports

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def app_for(function: str) -> ASGIApp:
    """Build the app that one cloud function serves.

    Raises `NotConfigured` for unsafe settings, so that the function does not start.
    """
    app = _collecting_sparingly(function)
    # The platform gives the function's timeout. Nothing is watched anywhere else.
    seconds = int(os.environ.get("CLOUD_RUN_TIMEOUT_SECONDS", 0))
    return ended_if_stuck(app, seconds) if seconds else app


def _collecting_sparingly(function: str) -> ASGIApp:
    # Else pydantic reads every installed package's metadata, to find none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Not where inputs are large: one that an error holds stays in memory until a collection.
    if function not in ("reports", "vote", "rescore", "verify_pass"):
        return _app(function)
    # Up to the first answer, imports make objects and no garbage, so a collection is in vain.
    gc.disable()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    app = _app(function)

    async def collecting_later(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        finally:
            if not gc.isenabled():
                gc.freeze()
                gc.enable()

    return collecting_later


def _app(function: str) -> ASGIApp:
    skip_optional_imports()

    from claimline.api.routing import FUNCTIONS
    from claimline.hosted.logs import log_as_json
    from claimline.wiring.service import Service

    log_as_json()
    service = Service()
    if function in FUNCTIONS:
        from claimline.api.app import create_app
        from claimline.api.middleware.short_cache import ShortCache

        app = create_app(service, [function])
        return ShortCache(app) if function == "reports" else app
    from claimline.api.internal import InternalFunction

    return InternalFunction(service, function)
