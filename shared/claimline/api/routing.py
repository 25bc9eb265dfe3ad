"""Which function serves which routes. Hosting's rewrites follow the prefixes here."""

from typing import NamedTuple

from claimline.method.constants import MAX_CAPTION_BYTES


class Served(NamedTuple):
    module: str
    """Under claimline.api.routes. It has a `router`."""
    prefixes: tuple[str, ...]


FUNCTIONS: dict[str, tuple[Served, ...]] = {
    "analyze": (
        Served("analyses", ("/v1/analyses",)),
        Served("drafts", ("/v1/analyses",)),
        Served("checks", ("/v1/checks",)),
        Served("config", ("/v1/config",)),
        Served("rulings", ("/v1/rulings",)),
    ),
    "suggest_source": (Served("suggestions", ("/v1/suggestions",)),),
    "vote": (Served("votes", ("/v1/votes",)),),
    "reports": (
        Served("videos", ("/v1/videos", "/v1/lookup", "/v1/search")),
        Served("exports", ("/v1/videos",)),
        Served("accountability", ("/v1/method", "/v1/transparency", "/v1/videos")),
        Served("corrections", ("/v1/corrections",)),
        Served("about", ("/v1/openapi.json", "/v1/health")),
    ),
    "accounts": (
        Served("me", ("/v1/me",)),
        Served("appeals", ("/v1/appeals", "/v1/me")),
        Served("extensions", ("/v1/me",)),
        Served("moderation", ("/v1/moderation",)),
        Served("payments", ("/v1/payments",)),
        Served("admin", ("/v1/admin",)),
    ),
}

# A caption file grows when it is written as a JSON string. Cloud Run takes 32 MiB at most.
LARGE_BODIES = dict.fromkeys(
    ("/v1/analyses", "/v1/analyses/estimate", "/v1/analyses/comments"), MAX_CAPTION_BYTES * 3 // 2
)
"""Paths that may pass the usual limit on a request's body."""

CHANGED_HEADER = "Claimline-Changed"
