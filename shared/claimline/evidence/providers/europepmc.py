"""Europe PMC: abstracts of papers and preprints in the life sciences."""

from typing import Annotated
from urllib.parse import quote

import httpx
from pydantic import AliasPath, BeforeValidator, Field

from claimline.documents.text import one_line
from claimline.evidence.extract.values import bare_doi, iso_date, titled_retracted
from claimline.evidence.providers._text import keywords, unmarked
from claimline.evidence.providers.api import Access, Api, Service
from claimline.method.model import Model
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, Work

_RESULTS = 5
_PER_SECOND = 5.0
_CLAIM_WORDS = 6
_TITLE_WORDS = 12
# The index also holds patents, theses and guidelines, which its address would pass off as papers.
_COLLECTIONS = ("MED", "PMC", "PPR")
_NOTICES = {"retraction of publication", "retraction notice", "retraction", "published erratum"}
_NOT_REVIEWED = {"editorial", "letter", "comment", "news", "interview", "abstract", "preprint"}
_ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class _Correction(Model):
    type: str = ""


class _Paper(Model):
    id: str
    source: str
    title: str = ""
    doi: str | None = None
    abstractText: str = ""
    firstPublicationDate: str | None = None
    journal: str | None = Field(None, validation_alias=AliasPath("journalInfo", "journal", "title"))
    kinds: Annotated[tuple[str, ...], _ONE_OR_MANY] = Field(
        (), validation_alias=AliasPath("pubTypeList", "pubType")
    )
    corrections: Annotated[tuple[_Correction, ...], _ONE_OR_MANY] = Field(
        (), validation_alias=AliasPath("commentCorrectionList", "commentCorrection")
    )


class _Reply(Model):
    papers: list[_Paper] = Field(validation_alias=AliasPath("resultList", "result"))


class EuropePmc:
    name = "europepmc"
    scope: Scope = "specialist"

    def __init__(self, access: Access, base_url: str) -> None:
        self._api = Api(Service(self.name, _PER_SECOND), access, base_url)
        self._url = f"{base_url}/search"

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        terms = keywords(query.text, _TITLE_WORDS if query.title else _CLAIM_WORDS)
        wanted = [f"TITLE:{term}" for term in terms] if query.title else [*terms, "HAS_ABSTRACT:Y"]
        params = {
            "query": " AND ".join(wanted),
            "format": "json",
            "resultType": "core",
            "pageSize": str(_RESULTS),
        }
        reply = self._api.call(httpx.Request("GET", self._url, params=params), _Reply, budget)
        return [candidate for paper in reply.papers if (candidate := _candidate(paper))]


def _candidate(paper: _Paper) -> Candidate | None:
    kinds = {kind.lower() for kind in paper.kinds}
    title = one_line(unmarked(paper.title)).removesuffix(".")
    if not title or paper.source not in _COLLECTIONS or kinds & _NOTICES:
        return None
    preprint = paper.source == "PPR" or "preprint" in kinds
    work = Work(
        doi=bare_doi(paper.doi),
        title=title,
        journal=one_line(paper.journal or "") or None,
        date=iso_date(paper.firstPublicationDate),
        peer_reviewed=bool(paper.journal) and not preprint and not kinds & _NOT_REVIEWED,
        preprint=preprint,
        retracted=titled_retracted(title)
        or bool(kinds & {"retracted publication", "preprint-withdrawal", "preprint-removal"})
        or any(one.type.lower() == "retraction in" for one in paper.corrections),
    )
    return Candidate(
        url=f"https://europepmc.org/article/{paper.source}/{quote(paper.id, safe='')}",
        title=title,
        date=work.date,
        excerpt=unmarked(paper.abstractText),
        work=work,
    )
