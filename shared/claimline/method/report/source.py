"""Sources, their receipts, and the trail of how they were found."""

from datetime import datetime
from operator import not_
from typing import Literal

from pydantic import Field

from claimline.method.model import Model, Worded
from claimline.method.report.cells import TableFigures

Stance = Literal["supports", "contradicts", "qualifies"]
Tier = Literal[1, 2, 3]
Origin = Literal["analysis", "creator", "community", "editor"]
TextKind = Literal["page", "excerpt", "given", "scan"]
"""Where a text is from: its page, a provider's excerpt, the caller's copy, or a page's picture."""

Reason = Literal[
    # From the address alone.
    "invalid_url",
    "not_approved",
    "audio_or_video",
    "social_media",
    "user_content",
    "no_publisher",
    # From reading it.
    "unreadable",
    "not_found",
    "retracted",
    "personal_testimony",
    "echo_of_speaker",
    "reaction_to_video",
    # From judging it.
    "no_stance",
    "wrong_stance",
    "no_receipt",
    "figures",
    "another_measure",
    "stale_source",
    "close_call",
    # From weighing it against the others.
    "duplicate",
    "outranked",
    "dissent",
    "not_read",
]
"""Why a candidate is not a source."""


class Publisher(Model):
    domain: str
    name: str
    tier: Tier
    fact_checker: bool = False
    journal: bool = False
    """Its articles are peer-reviewed papers, and distinct papers count separately."""
    group: str | None = None
    """Shared by the sites of one publisher (bbc.com and bbc.co.uk), which count once."""


class Admission(Model):
    """The source policy's answer for one address."""

    canonical_url: str | None = None
    publisher: Publisher | None = None
    """Set only when the address is accepted."""
    reason: Reason | None = None

    @property
    def accepted(self) -> bool:
        return self.publisher is not None


class Quotation(Model):
    quote: str
    link: str


class Receipt(Model):
    """A quotation that our code found in text that our server retrieved."""

    quote: str
    retrieved_at: datetime
    sha256: str
    link: str
    also: tuple[Quotation, ...] = ()
    """Further quotations from the same text, where the stance rests on sentences that lie apart."""
    text_kind: TextKind = "page"
    language: str | None = None
    """The quotation's own language, where it could be told."""
    file: str | None = None
    """For the user's own document: its path in the library."""
    page: int | None = None
    """In a PDF, counted from one."""
    trusted: bool = Field(default=False, exclude_if=not_)
    """It is from a saved page that counts only because the user trusts their library."""

    @property
    def quotations(self) -> tuple[Quotation, ...]:
        return (Quotation(quote=self.quote, link=self.link), *self.also)

    @property
    def whole(self) -> str:
        """Join the receipt's quotations into one text, with a mark where words were left out."""
        return " […] ".join(each.quote for each in self.quotations)

    @property
    def private(self) -> bool:
        """Return whether the receipt is from the user's own text, of which others may see only what
        is quoted.
        """
        return self.trusted or self.file is not None


class Nearest(Receipt):
    """A sentence near a grey claim. It is not judged to confirm or contradict anything."""

    url: str
    title: str
    publisher: str
    tier: Tier
    date: str | None = Field(default=None, exclude_if=not_)
    """Its document's, as on a source."""
    figures: TableFigures | None = Field(default=None, exclude_if=not_)


class Votes(Model):
    up: int = 0
    down: int = 0
    weighted: float | None = Field(default=None, exclude_if=lambda total: total is None)
    """For less against, each by its voter's standing. None where every vote weighs one."""

    @property
    def net(self) -> float:
        return self.up - self.down if self.weighted is None else self.weighted


class Source(Worded):
    prose = ("note",)

    id: str
    origin: Origin = "analysis"
    state: Literal["proposed", "verified"]
    stance: Stance
    url: str
    """The work's address; for a proposed source, a search for its title."""
    title: str
    publisher: str
    tier: Tier
    date: str | None = None
    """ISO 8601, as precise as the page states it."""
    note: str = ""
    receipt: Receipt | None = None
    figures: TableFigures | None = Field(default=None, exclude_if=not_)
    """For a table: the cells that the receipt quotes, and the working."""
    votes: Votes = Votes()
    counted: bool = False
    disputed: bool = False

    work: str = ""
    """What identifies the work at any address: `doi:...`, or else its canonical URL."""
    voice: str = ""
    """Sources with one voice count once: the publisher, or the paper itself if peer-reviewed."""
    fingerprint: str = ""
    """A sketch of the whole text, by which a syndicated copy is known."""
    fact_checker: bool = False
    live_debate: bool = False
    small_judge: bool = False
    """The small local judge decided the stance, which holds confidence at LOW."""
    locked: bool = False
    """A moderator has closed voting on it."""
    reviewed: bool = False
    """A moderator has looked at what its votes did, and let the assessment stand."""
    by_editor: bool = False
    """An editor, and not the judge, decided its stance."""
    by_owner: bool = Field(default=False, exclude_if=not_)
    """That editor was the sender of the upload, and not a moderator."""
    withdrawn: bool = False
    """An editor has withdrawn its stance, so it is shown and never counted."""


Scope = Literal["web", "library", "specialist", "statistics"]


class Search(Worded):
    """The record of one query to one search provider, and its outcome."""

    prose = ("detail",)

    provider: str
    scope: Scope
    query: str
    by_title: bool = False
    """It looked for a proposed title, which says nothing of what else there is on the claim."""
    outcome: Literal["ok", "failed", "skipped"]
    found: int = 0
    detail: str = ""


class Rejection(Worded):
    prose = ("title", "detail")

    url: str | None = None
    title: str = ""
    reason: Reason
    detail: str = ""
    private: bool = Field(default=False, exclude_if=not_)
    """It is a page in the user's library that no public check would have been given."""


class Trail(Model):
    searches: tuple[Search, ...] = ()
    rejected: tuple[Rejection, ...] = ()

    @property
    def for_the_claim(self) -> list[Search]:
        return [search for search in self.searches if not search.by_title]

    @property
    def search_was_down(self) -> bool:
        """Return whether every provider of the widest kind failed. One failing is no outage."""
        for scope in ("web", "specialist", "library", "statistics"):
            if outcomes := [each.outcome for each in self.for_the_claim if each.scope == scope]:
                return "ok" not in outcomes
        return False

    @property
    def searched_widely(self) -> bool:
        """Return whether the web or the library answered, and not only specialist indexes."""
        return any(s.outcome == "ok" and s.scope in ("web", "library") for s in self.for_the_claim)
