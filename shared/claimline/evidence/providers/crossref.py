"""Crossref: papers by title, and the record behind a DOI, retractions included."""

from urllib.parse import quote

import httpx
from pydantic import AliasPath, Field

from claimline.documents.text import one_line
from claimline.evidence.extract.values import bare_doi, iso_date, titled_retracted
from claimline.evidence.providers._text import plain_query, unmarked
from claimline.evidence.providers.api import Access, Api, NoSuchRecord, Service
from claimline.method.model import Model
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, SourcePolicy, Work

_RESULTS = 5
_WITHDRAWING = {"retraction", "partial_retraction", "withdrawal", "removal"}
_NOT_PUBLICATIONS = {"component", "dataset", "grant", "journal", "journal-issue", "peer-review"}


class _Update(Model):
    type: str = ""


class _Record(Model):
    doi: str = Field(alias="DOI")
    type: str = ""
    title: str = Field("", validation_alias=AliasPath("title", 0))
    journal: str = Field("", validation_alias=AliasPath("container-title", 0))
    issued: tuple[int | None, ...] = Field(
        (), validation_alias=AliasPath("issued", "date-parts", 0)
    )
    page_url: str = Field("", validation_alias=AliasPath("resource", "primary", "URL"))
    abstract: str = ""
    updated_by: tuple[_Update, ...] = Field((), alias="updated-by")
    update_to: tuple[_Update, ...] = Field((), alias="update-to")

    # `title` and `issued` are also the names of the lists that they are taken from.
    model_config = Model.model_config | {"validate_by_name": False}


class _Found(Model):
    records: list[_Record] = Field(validation_alias=AliasPath("message", "items"))


class _One(Model):
    message: _Record


class Crossref:
    name = "crossref"
    scope: Scope = "specialist"

    def __init__(self, access: Access, base_url: str, policy: SourcePolicy) -> None:
        # Crossref gives a caller who leaves an e-mail address a larger allowance.
        allowance = 3 if _mailto(access) else 1
        self._api = Api(Service(self.name, allowance, at_once=allowance), access, base_url)
        self._url = f"{base_url}/works"
        self._params = _mailto(access) | {"rows": str(_RESULTS)}
        self._policy = policy

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        params = self._params | {"query.bibliographic": plain_query(query.text)}
        found = self._api.call(httpx.Request("GET", self._url, params=params), _Found, budget)
        return [
            self._candidate(record)
            for record in found.records
            if record.title and record.type not in _NOT_PUBLICATIONS
        ]

    def _candidate(self, record: _Record) -> Candidate:
        work, url = _work(record), record.page_url
        if not self._policy.admission(url).accepted:
            # The registered address is often an old one, which the resolver leads on from.
            url = f"https://doi.org/{quote(record.doi)}"
        excerpt = unmarked(record.abstract)
        return Candidate(url=url, title=work.title, date=work.date, excerpt=excerpt, work=work)


class CrossrefRecords:
    def __init__(self, access: Access, base_url: str) -> None:
        per_second, at_once = (10, 3) if _mailto(access) else (5, 1)
        self._api = Api(Service("crossref records", per_second, at_once), access, base_url)
        self._url = f"{base_url}/works"
        self._params = _mailto(access)

    def work(self, doi: str, budget: Budget) -> Work | None:
        if (known := bare_doi(doi)) is None:
            return None
        request = httpx.Request("GET", f"{self._url}/{quote(known, safe='')}", params=self._params)
        try:
            return _work(self._api.call(request, _One, budget, searches=0).message)
        except NoSuchRecord:
            return None


def _mailto(access: Access) -> dict[str, str]:
    return {"mailto": access.contact} if access.contact and "@" in access.contact else {}


def _work(record: _Record) -> Work:
    title = one_line(unmarked(record.title))
    # A notice of retraction is no evidence either, and some journals file it under the paper's DOI.
    updates = {one.type.replace("-", "_") for one in record.updated_by + record.update_to}
    return Work(
        doi=record.doi.lower(),
        title=title,
        journal=one_line(unmarked(record.journal)) or None,
        date=iso_date("-".join(str(part) for part in record.issued if part)),
        peer_reviewed=record.type == "journal-article",
        preprint=record.type == "posted-content",
        retracted=bool(updates & _WITHDRAWING) or titled_retracted(title),
    )
