"""`tests/stored/928b3e5` holds what that release wrote for the fictional example."""

import json

import pytest

from claimline.evidence.publishers import Publishers
from claimline.evidence.receipts import link_to, text_key
from claimline.method.ids import sha256
from claimline.method.report.report import Report
from claimline.ports.evidence import Document
from claimline.render import FORMATS, export
from claimline.tools.audit import Auditor
from tests.support.fakes import MemoryBlobs
from tests.support.public_data import ROOT
from tests.support.samples.reports import WHEN, nearest, own, passage, report
from tests.support.web import example_policy

STORED = ROOT / "tests" / "stored" / "928b3e5"
OLD = Report.model_validate_json((STORED / "report.json").read_bytes())
TEXTS = json.loads((STORED / "texts.json").read_bytes())
CITED = next(source for each in OLD.passages for source in each.sources)
NEAR = nearest(
    **dict(CITED.receipt), url=CITED.url, title=CITED.title, publisher=CITED.publisher, tier=3
)


@pytest.fixture
def audit():
    blobs = MemoryBlobs({text_key(sha256(t)): t.encode() for t in (*TEXTS, own().receipt.quote)})
    return Auditor(
        Publishers.load(ROOT / "examples" / "library" / "publishers.toml"), blobs, lambda _: None
    ).audit


def faults(result):
    return [(difference.kind, difference.where) for difference in result.differences]


def test_a_report_of_the_first_release_audits_with_no_difference(audit):
    result = audit(OLD)
    assert (OLD.method_version, faults(result)) == ("1.0", [])
    assert result.receipts == sum(len(each.sources) for each in OLD.passages) > 0


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_of_the_first_release_exports(format):
    assert CITED.publisher in export(OLD, format).decode()


def test_a_nearest_sentence_is_found_again(audit):
    result = audit(report(passage("It fell.", nearest=(NEAR,))))
    assert (faults(result), result.receipts, result.nearest) == ([], 0, 1)


@pytest.mark.parametrize(
    ("forged", "kind"),
    [
        ({"quote": "Never written.", "link": link_to(NEAR.url, "Never written.")}, "wrong_receipt"),
        ({"link": "https://elsewhere.example/"}, "wrong_receipt"),
        ({"publisher": "Another"}, "policy"),
        ({"sha256": "0" * 64}, "text_missing"),
    ],
)
def test_a_forged_nearest_sentence_is_caught(audit, forged, kind):
    result = audit(report(passage("It fell.", nearest=(NEAR.but(**forged),))))
    assert faults(result) == [(kind, "passages[0].nearest[0]")]


@pytest.mark.parametrize("tier", [2, 3])
def test_an_own_document_audits_whether_it_was_trusted_or_not(audit, tier):
    result = audit(report(passage("It fell.", own(tier))))
    assert (faults(result), result.receipts) == ([], 1)


@pytest.mark.parametrize(
    ("forged", "kind"),
    [
        ({"tier": 1}, "policy"),
        ({"publisher": "Orrin Water Office", "work": "doi:10.1/x"}, "policy"),
        ({"receipt": own().receipt.but(file="another.pdf")}, "wrong_receipt"),
        ({"receipt": own().receipt.but(link="https://elsewhere.example/")}, "wrong_receipt"),
    ],
)
def test_an_own_document_cannot_pass_for_another(audit, forged, kind):
    result = audit(report(passage("It fell.", own().but(**forged))))
    assert faults(result) == [(kind, "passages[0].sources[0]")]


@pytest.mark.parametrize(("on", "kinds"), [(3, []), (4, ["headline"])])
def test_with_the_library_at_hand_the_page_of_a_pdf_is_checked(on, kinds):
    cited = own()
    file = Document(url=cited.url, title=cited.title, text=cited.receipt.quote, retrieved_at=WHEN)
    library = {cited.url: file.but(page_starts=((0, on),))}
    result = Auditor(example_policy(), MemoryBlobs(), library.get).audit(
        report(passage("A.", cited))
    )
    assert [kind for kind, _ in faults(result)] == kinds


def test_a_band_made_reassuring_is_caught(audit):
    grey = report(passage("It fell."))
    forged = grey.but(risk=grey.risk.but(shown_band="Routine"))
    assert faults(audit(forged)) == [("recomputed", "risk.shown_band")]
