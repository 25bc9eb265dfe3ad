"""What each folder under functions/ binds its trigger to."""

import gc
import os

from starlette.types import ASGIApp

# Importing Google's clients makes objects, not garbage; at the usual 700 it is searched in vain.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def app_for(function: str) -> ASGIApp:
    """Raises `NotConfigured` for unsafe settings, so that the function does not start."""
    # Not where inputs are large: one that an error holds stays in memory until a collection.
    if function in ("reports", "vote", "rescore", "verify_pass"):
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # What the framework has loaded stays for good, so no collection need look at it.
    gc.freeze()
    # Else pydantic reads every installed package's metadata, to find none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Only now, so that these imports gain from both.
    from claimline.api.routes import FUNCTIONS
    from claimline.api.short_cache import ShortCache
    from claimline.hosted.logs import log_as_json
    from claimline.wiring.service import Service

    log_as_json()
    service = Service()
    if function in FUNCTIONS:
        from claimline.api.app import create_app

        app = create_app(service, [function])
        return ShortCache(app) if function == "reports" else app
    from claimline.api.internal import InternalFunction

    return InternalFunction(service, function)
