"""Having the judge read one address for one passage, at the operator's cost."""

from claimline.errors import Unavailable
from claimline.hosted import spending
from claimline.hosted.hub import Hub
from claimline.hosted.tables import transact
from claimline.method.constants import MINUTE
from claimline.method.passage import Passage
from claimline.method.report import Video
from claimline.method.source import Source
from claimline.ports.budget import Budget, Meter

_SECONDS = 45


def refuse_unless_open(hub: Hub) -> None:
    if spending.is_paused(hub):
        message = "The checking of sources is paused. Try again later."
        raise Unavailable(message, code="paused", retry_after=10 * MINUTE)
    spending.refuse_past_the_cap(hub)


def examine(hub: Hub, url: str, passage: Passage, video: Video) -> Source:
    """As `Verifier.examine`. What it cost is booked, whatever came of it."""
    verifier, meter = hub.verifier, Meter(hub.general.cost_cap_usd)
    try:
        return verifier.examine(url, passage, video, Budget(_SECONDS, meter))
    finally:
        if cost := meter.used.cost_usd:
            transact(hub.store, lambda t: spending.book(t, hub.now(), spent=cost))
