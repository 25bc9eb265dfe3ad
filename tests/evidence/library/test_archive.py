import json

import pytest

from claimline.evidence.library._folder import File
from claimline.evidence.library.archive import FolderArchive
from claimline.evidence.library.archive._formats import Review, is_archive, read_reviews
from claimline.evidence.publishers import Publishers
from claimline.figures.differences import differs
from claimline.pipeline.first_pass.earlier_checks import with_earlier_checks
from claimline.render import export
from claimline.settings.base import General
from tests.support.samples.reports import passage, report, source

CLAIM = "The Orrin ferry carried 4,000 sheep in 1961."
URL = "https://checks.example/ferry"
REVIEW = {
    "@type": "ClaimReview",
    "url": URL,
    "claimReviewed": CLAIM,
    "author": {"name": "A name that the file made up"},
    "reviewRating": {"alternateName": "Half True"},
    "datePublished": "2024-03-01",
}
_ANSWER = {"url": URL, "textualRating": "Half True", "reviewDate": "2024-03-01T00:00:00Z"}
ARCHIVES = {
    "feed.json": json.dumps({"dataFeedElement": [{"item": [REVIEW]}]}),
    "lines.jsonl": json.dumps(REVIEW) + "\n",
    "reply.json": json.dumps({"claims": [{"text": CLAIM, "claimReview": [_ANSWER]}]}),
    "table.csv": f'\ufeffClaim;Rating;URL;Date\r\n"{CLAIM}";Half True;{URL};2024-03-01\r\n',
}


@pytest.fixture
def archive(tmp_path):
    def holding(name, text):
        folder = tmp_path / "library"
        folder.mkdir(exist_ok=True)
        publisher = '[[publisher]]\ndomain = "checks.example"\nname = "Valley Checks"\ntier = 2\n'
        (folder / "publishers.toml").write_text(publisher)
        (folder / name).write_text(text)
        policy = Publishers.for_settings(General.load(library=folder))
        return FolderArchive(
            folder=folder,
            index_dir=tmp_path / "index",
            policy=policy,
            policy_stamp=policy.fingerprint,
            embedder=None,
        )

    return holding


def offers(archive, *passages, own=True):
    matched = with_earlier_checks(report(*passages), archive, own_documents=own)
    return [each.checked_before for each in matched.passages]


@pytest.mark.parametrize("name", ARCHIVES)
def test_each_form_of_archive_gives_the_same_check_under_the_approved_name(archive, name):
    [[check], other] = offers(
        archive(name, ARCHIVES[name]), passage(CLAIM), passage("Otters swim.")
    )
    said = (check.claim, check.rating, check.date, check.url, check.publisher, check.differs)
    assert said == (CLAIM, "Half True", "2024-03-01", URL, "Valley Checks", False)
    assert other == ()


def test_a_sentence_that_is_no_claim_is_matched_too_and_gets_no_colour(archive):
    aside = passage(None, kind="opinion", quote="I love how the Orrin ferry carried 9,000 sheep.")
    matched = with_earlier_checks(
        report(aside), archive("feed.json", ARCHIVES["feed.json"]), own_documents=False
    )
    [[check]] = [each.checked_before for each in matched.passages]
    assert check.differs and matched.passages[0].colour == "grey"
    for format in ("html", "markdown", "csv"):
        assert "Half True" in export(matched, format).decode()


@pytest.mark.parametrize("format", ["json", "csv", "claimreview"])
def test_our_own_export_is_an_archive_for_private_reports_only(archive, format):
    text = export(report(passage(CLAIM, source("Ferry Annals", "contradicts"))), format).decode()
    ours = archive("old.csv" if format == "csv" else "old.json", text)
    assert offers(ours, passage(CLAIM))[0][0].rating.lower() == "contradicted"
    assert offers(ours, passage(CLAIM), own=False) == [()]


def test_what_is_left_out_is_named(archive):
    archive("cut.json", ARCHIVES["feed.json"][:-9])
    held = archive("blog.json", json.dumps(REVIEW | {"url": "https://blog.example/a"}))
    unapproved, damaged = held.refresh()
    assert "blog.example is not an approved publisher" in unapproved
    assert damaged.startswith("cut.json: It is not valid JSON")


@pytest.mark.parametrize(
    ("said", "checked", "expected"),
    [
        ("It cost three million dollars.", "It cost $3,000,000.", False),
        ("It cost 3 million.", "It cost 30 million.", True),
        ("Crime rose in 2019.", "Crime fell in 2019.", True),
        ("Crime rose in 2019.", "Crime rose in 2009.", True),
        ("I never supported the war.", "She supported the war.", True),
        ("I did not support the war.", "She opposed the war.", False),
    ],
)
def test_the_opposite_or_another_figure_differs(said, checked, expected):
    assert differs(said, checked, "en") is expected


def reviews_in(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    file = File(tmp_path / name, name)
    assert is_archive(file)
    return read_reviews(file)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f'Checks of 2024,,,\n\nclaim,rating,url,date\n"{CLAIM}",False,{URL},25/03/2024'),
        ("a.csv", f"claim;rating;url;date\n{CLAIM};False;{URL};March 25, 2024"),
        ("a.tsv", f"claim\trating\turl\tdate\n{CLAIM}\tFalse\t{URL}\t25-Mar-24"),
        (
            "a.csv",
            f'claimReviewed,reviewRating.alternateName,url,datePublished\n"{CLAIM}",False,{URL},45376',
        ),
        (
            "a.json",
            json.dumps(
                {
                    "claimReviewed": {"@type": "Claim", "text": CLAIM},
                    "url": URL,
                    "datePublished": "2024-03-25 10:00:00 UTC",
                    "reviewRating": {"alternateName": "False"},
                }
            ),
        ),
    ],
    ids=range(5),
)
def test_an_archive_is_read_as_other_programs_save_it(tmp_path, name, text):
    assert reviews_in(tmp_path, name, text) == ([Review(CLAIM, URL, "False", "2024-03-25")], [])


@pytest.mark.parametrize(
    ("other", "date"), [("25/03/2024", "2024-04-03"), ("03/25/2024", "2024-03-04"), ("", None)]
)
def test_an_ambiguous_date_is_settled_by_the_others_or_warned_of(tmp_path, other, date):
    text = f"claim,rating,date\nA,False,03/04/2024\nB,True,{other}"
    reviews, warnings = reviews_in(tmp_path, "a.csv", text)
    assert (reviews[0].date, "03/04/2024" in "".join(warnings)) == (date, date is None)


@pytest.mark.parametrize("last", ["C", '"C,\nc"'])
def test_an_unclosed_quotation_mark_loses_its_own_row_and_is_named(tmp_path, last):
    text = f'claim,rating,url\n"A,False,{URL}\nB,True,{URL}\n{last},True,{URL}\n'
    reviews, [warning] = reviews_in(tmp_path, "a.csv", text)
    assert [review.claim[0] for review in reviews] == ["B", "C"] and "line 2" in warning
