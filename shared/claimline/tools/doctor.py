"""One small real call to each thing that is configured, to see that it works."""

import time
from collections.abc import Callable, Sequence
from datetime import date

from claimline.errors import BadInput, ClaimlineError
from claimline.inputs.links import watch_url
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.method.model import Model
from claimline.method.report.report import Video
from claimline.method.report.transcript import Segment, Transcript
from claimline.method.text import counted
from claimline.pipeline.policy import limits
from claimline.pipeline.second_pass.judging import stance_of
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Window
from claimline.ports.evidence import Query, SearchProvider
from claimline.ports.payments import Pack, PaymentProvider
from claimline.ports.platform import CaptionSource, Catalogue

# "Me at the zoo": short, public, and the least likely of any to be removed.
_KNOWN_VIDEO = "jNQXAC9IVRw"
VIDEO = Video(id=_KNOWN_VIDEO, url=watch_url(_KNOWN_VIDEO), duration=19)
_CLAIM = "The Alder Dam was completed in 1936."
_NOWHERE = "https://example.com/"
_STATISTIC = "Unemployment in France was 8% in 2020."
_QUERY = "vitamin C common cold"


class Part(Model):
    kind: str
    name: str
    configured: bool
    detail: str = ""
    works: bool | None = None
    """None unless it was tried."""


Trial = Callable[[], str]


def tried(part: Part, trial: Trial) -> Part:
    try:
        return part.but(works=True, detail=trial()) if part.configured else part
    except ClaimlineError as error:
        return part.but(works=False, detail=str(error))


def try_engine(engine: Engine) -> str:
    budget = Budget(limits(engine).passage)
    stance = stance_of(engine, _CLAIM, f"{_CLAIM} It is a fictional dam.", budget)
    verdict = "rightly" if stance == "supports" else "wrongly, so expect many greys"
    return f"{engine.info.model} judged a test claim {verdict}."


def try_search(provider: SearchProvider) -> str:
    if provider.scope == "statistics":
        query = Query(text=_STATISTIC, language="en", tables=True, as_of=date(2021, 1, 1))
        if not (tables := provider.search(query, Budget(VERIFY_PASS_SECONDS))):
            raise BadInput("It gave no table for a figure that it publishes.")
        return f"Read “{tables[0].title}”."
    found = provider.search(Query(text=_QUERY, language="en"), Budget(VERIFY_PASS_SECONDS))
    return f"{counted(len(found), 'result')} for a test query."


def try_no_match(provider: SearchProvider) -> str:
    found = provider.search(Query(text="zqxjvk wqpfzt", language="en"), Budget(VERIFY_PASS_SECONDS))
    return f"Yes: {counted(len(found), 'result')}."


def try_long_prompt(engine: Engine) -> str:
    """Send the engine a prompt as long as a full window's, with little to write, to see that it
    fits.
    """
    said = Segment(start=0, end=10, text=_CLAIM)
    earlier = tuple(f"The fictional dam number {n} stands on the Alder." for n in range(150))
    window = Window(video=VIDEO, end=10, transcript=Transcript(segments=(said,)))
    engine.cut(window.but(earlier_claims=earlier), Budget(limits(engine).window))
    return "Yes."


def try_details(catalogue: Catalogue) -> str:
    return f"Found “{catalogue.listing(_KNOWN_VIDEO, Budget(VERIFY_PASS_SECONDS)).video.title}”."


def try_captions(source: CaptionSource) -> str:
    found = source.captions(_KNOWN_VIDEO, "en", Budget(VERIFY_PASS_SECONDS))
    if found is None:
        raise BadInput("It gave no captions for a video that has them.")
    return f"{counted(len(found.segments), 'segment')} from a test video."


def try_payments(provider: PaymentProvider, packs: Sequence[Pack]) -> str:
    for pack in packs:
        checkout = provider.open_checkout("", pack, _NOWHERE, _NOWHERE)
        provider.close_checkout(checkout.id)
        provider.payment(checkout.id)
    list(provider.events_since(time.time()))
    return f"Opened and closed {counted(len(packs), 'checkout')}. The webhook was not tried."
