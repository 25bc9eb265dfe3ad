import pytest

from claimline.evidence.publishers import Publishers
from claimline.method.ids import sha256
from claimline.method.report.passage import Proposal
from claimline.method.report.report import Video
from claimline.method.scoring.assessment import assess
from claimline.pipeline.second_pass.own_documents import with_own_documents
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding
from claimline.ports.evidence import Candidate, NotASource
from tests.support.fakes import FixedProvider, MemoryBlobs, Pages, ScriptedEngine
from tests.support.samples.library import Shelf
from tests.support.samples.pdf import printed_pdf
from tests.support.samples.records import NOW, passage

CLAIM = "The Orrin Dam employs 450 people."
VIDEO = Video(id="v", duration=60)
SECRET = "library:secret.md"


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.write("secret.md", f"# Secret payroll\n\n{CLAIM}")
    return shelf


def agree(request):
    return [Finding(number=n, stance="supports", quote=CLAIM) for n in range(1, 7)]


def verifier(library, *providers):
    reading = Reading(Publishers.load(), lambda: NOW, Pages(), library.document)
    return Verifier(ScriptedEngine(judge=agree), providers or [library], reading, MemoryBlobs())


def checked(verifier, video=VIDEO, **fields):
    waiting = passage(claim=CLAIM, check="pending", **fields)
    return assess(verifier.verify(waiting, video, Budget(60)))


def test_each_trusted_file_is_one_source_named_by_its_file_and_page(shelf):
    shelf.write("2024/staff list.pdf", printed_pdf(["Staff", "It is a long list."], [CLAIM]))
    result = checked(with_own_documents(verifier(shelf.library(trusted=True))))
    assert (result.colour, result.verdict) == ("green", "TRUE")
    assert {
        (s.publisher, s.tier, s.title, s.receipt.file, s.receipt.page) for s in result.sources
    } == {
        ("Your document", 2, "Secret payroll", "secret.md", None),
        ("Your document", 2, "Staff", "2024/staff list.pdf", 2),
    }
    assert str(shelf.root) not in result.model_dump_json()


def test_without_trust_they_are_context_and_are_not_held_to_two(shelf):
    for number in range(4):
        shelf.write(f"{number}.txt", f"{CLAIM} This is note {number}.")
    private = with_own_documents(verifier(shelf.library()))
    result = checked(private)
    assert (result.colour, result.grey_reason) == ("grey", "context_only")
    assert [source.tier for source in result.sources] == [3]
    assert len(private.engine.asked[0].exhibits) == 5


def test_a_check_that_does_not_ask_learns_nothing_of_them(shelf):
    public = verifier(shelf.library(trusted=True))
    result = checked(
        public, proposals=(Proposal(publisher="", title="payroll", stance="supports"),)
    )
    assert "secret" not in result.model_dump_json().lower()
    assert [search.found for search in result.trail.searches] == [0, 0]
    assert (public.engine.asked, public.blobs) == ([], {})


def test_only_the_librarys_own_search_can_name_one(shelf):
    web = FixedProvider(Candidate(url=SECRET, title="Payroll", excerpt=CLAIM))
    private = with_own_documents(verifier(shelf.library(trusted=True), web))
    guess = Proposal(publisher="", title="Payroll", stance="supports", url=SECRET)
    assert checked(private, proposals=(guess,), creator_links=(SECRET,)).sources == ()
    with pytest.raises(NotASource) as refusal:
        private.examine(SECRET, passage(claim=CLAIM), VIDEO, Budget(60))
    assert refusal.value.reason == "invalid_url"
    assert (private.engine.asked, private.reading.reader.reads) == ([], [])


def test_a_script_kept_in_the_library_does_not_confirm_itself(shelf):
    script = Video(id=sha256((shelf.folder / "secret.md").read_bytes())[:24])
    result = checked(with_own_documents(verifier(shelf.library(trusted=True))), script)
    assert result.sources == ()
    assert [(r.url, r.reason) for r in result.trail.rejected] == [(SECRET, "echo_of_speaker")]
