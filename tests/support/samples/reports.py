"""Fictional reports, concluded by the real method."""

from datetime import UTC, datetime
from typing import get_args
from urllib.parse import quote

from claimline.method.ids import sha256
from claimline.method.messages import message
from claimline.method.report.card import card
from claimline.method.report.own_documents import OWN_PUBLISHER, own_address
from claimline.method.report.passage import Check, Harm, Kind, Passage, Resolved
from claimline.method.report.refusals import REFUSALS
from claimline.method.report.report import (
    Correction,
    EngineInfo,
    Frame,
    Observed,
    Report,
    Scene,
    Signal,
    Video,
)
from claimline.method.report.source import Nearest, Receipt, Rejection, Search, Source, Trail, Votes
from claimline.method.report.transcript import Segment
from claimline.method.scoring.conclude import conclude
from claimline.method.views.teen import PHRASES, QUESTIONS, teen_view

WHEN = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
PASSAGE_SECONDS = 20
MARKUP = '<img src=x onerror="window.ran=1"></script><b>*a*</b> [b](https://c.example) &amp; -->'
FRAME = Frame(time=1.0, reason="scene", sha256=sha256("a frame"))
SEARCHED = Trail(
    searches=(Search(provider="library", scope="library", query="lake", outcome="ok"),)
)
_PARTLY_DESCRIBED = "The first pass described {n}% of the video, and not the rest."
ENGINE = EngineInfo(
    name="fictional",
    model="model-1",
    assesses_harm=True,
    signals=("emotional_language", "framing", "missing_context"),
)


def source(publisher, stance="supports", said="The lake fell two metres in 2021.", **changes):
    url = f"https://{sha256(publisher)[:8]}.example/report"
    link = f"{url}#:~:text={quote(said)}"
    return Source(
        id="s" + sha256(publisher + said)[:23],
        state="verified",
        stance=stance,
        url=url,
        title="The state of Lake Orrin",
        publisher=publisher,
        tier=1,
        date="2025-06-02",
        receipt=Receipt(quote=said, retrieved_at=WHEN, sha256=sha256(said), link=link),
    ).but(**changes)


def nearest(said="The ferry carried sheep and post.", **changes):
    url = "https://ferries.example/orrin"
    receipt = source("", said=said).receipt.but(link=f"{url}#:~:text={quote(said)}")
    fields = {"url": url, "title": "Orrin's ferry", "publisher": "Ferry Annals", "tier": 2}
    return Nearest(**dict(receipt) | fields | changes)


def own(tier=2, said="Le lac a baissé de deux mètres."):
    """From page 3 of a French PDF in the user's folder."""
    url = own_address("cours/le lac.pdf")
    found = source(OWN_PUBLISHER, said=said, url=url, tier=tier, title="Le lac")
    place = {"link": f"{url}#page=3", "file": "cours/le lac.pdf", "page": 3, "language": "fr"}
    return found.but(receipt=found.receipt.but(**place))


def mostly_grey():
    """A resolved claim with a nearest sentence, one with no subject, and one from `own`."""
    resolved = (Resolved(said="It", meant="The ferry"),)
    return report(
        passage("The ferry ran until 1974.", nearest=(nearest(),), resolved=resolved),
        passage("It opened in 1896.", unknown_subject=True, check="pending"),
        passage("The lake fell two metres.", own()),
    )


def passage(claim, *sources, **changes):
    """`report` gives it its id and times."""
    fields = {"id": "", "start": 0, "end": 0, "kind": "fact", "check": "done", "trail": SEARCHED}
    fields |= {"claim": claim, "quote": f"So, {claim}", "sources": sources}
    return Passage(**fields | changes)


def report(*passages, **changes):
    placed = tuple(
        each.but(id=f"p{n}", start=n * float(PASSAGE_SECONDS), end=(n + 1.0) * PASSAGE_SECONDS)
        for n, each in enumerate(passages)
    )
    segments = tuple(Segment(start=p.start, end=p.end, text=p.quote) for p in placed)
    draft = Report(
        analysed_at=WHEN,
        video=Video(
            id="lake",
            title="What happened to Lake Orrin?",
            channel="Valley Talks",
            duration=len(placed) * PASSAGE_SECONDS,
        ),
        engine=ENGINE,
        passages=placed,
        observed=Observed(timing="captions", segments=segments),
    )
    return conclude(draft.but(**changes))


def varied_passages():
    """Every colour, label and kind of source."""
    office, herald = source("Orrin Water Office"), source("Vallée Herald", tier=2)
    against = source("Dam Inspectorate", "contradicts", "The Orrin dam is 121 metres tall.")
    limit = source("Journal of Lakes", "qualifies", "The fall began before the dam was built.")
    proposed = source("Hill Gazette", state="proposed", receipt=None, tier=2)
    disputed = source("Town Crier", origin="community", tier=2, votes=Votes(down=3))
    dissent = Rejection(url="https://d.example/a", title="A doubt", reason="dissent")
    return [
        passage("Lake Orrin fell two metres in 2021.", office, herald, disputed, specific=True),
        passage(
            "The Orrin dam is 168 metres tall.",
            against,
            harm=Harm(kind="financial", severity="medium"),
            trail=SEARCHED.but(rejected=(dissent,)),
        ),
        passage(None, kind="opinion", quote="It is the loveliest lake there is."),
        passage("The dam drained the lake.", limit, strength="emphatic"),
        passage("The lake is not man-made.", source("Orrin Survey"), rebuttal=True),
        passage("Pike live in the lake.", source("Valley Museum", tier=3)),
        passage("The ferry ran until 1974."),
        passage("The lake freezes each winter.", proposed, check="search_unavailable"),
        passage("The lake is shrinking.", source("Lake Trust"), against.but(id="s2")),
        passage("Algae harm the pike.", limit.but(id="s3", live_debate=True)),
        passage("Lake Orrin fell two metres in 2021.", repeat_of="p0"),
    ]


def varied(**changes):
    heard = Segment(start=0, end=4, text="The lake fell.", confidence=0.42, doubtful=("fell",))
    extras = {
        "signals": (Signal(kind="emotional_language", start=62, excerpt="a total catastrophe"),),
        "observed": Observed(
            timing="speech", segments=(heard,), scenes=(Scene(start=0, end=9),), frames=(FRAME,)
        ),
        "notes": (message("partly_described", _PARTLY_DESCRIBED, n=83),),
    }
    return report(*varied_passages(), **extras | changes)


def _reports_of_every_kind():
    failed = Search(provider="crossref", scope="specialist", query="q", outcome="failed")
    lost = tuple(Rejection(url="u", reason=reason) for reason in ("unreadable", "no_receipt"))
    readers = source("A", origin="community", votes=Votes(up=1))
    passages = [
        *(passage(None, kind=kind) for kind in get_args(Kind)),
        *(passage("It fell.", check=check) for check in get_args(Check)),
        passage("It fell.", too_recent=True, timing="model"),
        passage("It fell.", unclear=True, harm=Harm(kind="physical", severity="high")),
        passage("It fell.", trail=Trail(searches=(failed,))),
        passage("It fell.", readers),
        passage("It fell.", own()),
        passage("It fell.", trail=SEARCHED.but(rejected=lost)),
        passage("It fell.", own(tier=3)),
        passage("It fell.", nearest=(nearest(),)),
        passage("It fell.", unknown_subject=True),
        passage("It fell.", unmeasured_language=True),
        passage("It fell.", source("A", "contradicts"), source("B", "contradicts")),
        passage("It fell.", source("A", "qualifies"), source("B", "qualifies")),
    ]
    plain = ENGINE.but(assesses_harm=False, signals=())
    return [
        varied(),
        report(*passages, out_of_date=True, observed=Observed(timing="estimated")),
        report(engine=plain.but(watches=True), observed=Observed(), video=Video(id="lake")),
    ]


def every_sentence():
    """That the method can write, each after a trip through JSON."""
    said = [*PHRASES.values(), *QUESTIONS.values(), *REFUSALS.values()]
    said.append(card(passage("It fell."), stray=["supports"]).explanation)
    for made in _reports_of_every_kind():
        each = Report.model_validate_json(made.model_dump_json())
        said += [*each.uncertainty, *teen_view(each).uncertainty, *each.risk.rubric.values()]
        said += [claim.explanation for claim in each.passages]
        said += [item.text for item in each.risk.items if item.passage_id]
    return list(dict.fromkeys(said))


def long(count):
    kinds = varied_passages()
    return report(*(kinds[n % len(kinds)] for n in range(count)))


def with_text(text, url="https://a.example/b", grey_too=True):
    """`text` and `url` in every field that outsiders can fill."""
    receipt = Receipt(quote=text, retrieved_at=WHEN, sha256=text, link=url)
    cited = source(text, title=text, note=f"Noted: {text[::-1]}", date=text)
    cited = cited.but(url=url, receipt=receipt)
    resolved = (Resolved(said=text, meant=text),)
    near = nearest(text, url=url, link=url, title=text, publisher=text, file=text, language=text)
    trail = Trail(
        searches=(Search(provider=text, scope="web", query=text, outcome="ok", detail=text),),
        rejected=(Rejection(url=url, title=text, reason="dissent", detail=text),),
    )
    return report(
        passage(text, cited, summary=text, speaker=text, trail=trail, resolved=resolved),
        *([passage(text, nearest=(near,))] if grey_too else []),
        video=Video(id="lake", title=text, channel=text, url=url, duration=PASSAGE_SECONDS),
        signals=(Signal(kind="framing", start=1, excerpt=text, note=text),),
        corrections=(Correction(at=WHEN, kind="note", text=text),),
        unplaced_sources=(cited.but(id="s0", origin="community"),),
        notes=(text,),
    )
