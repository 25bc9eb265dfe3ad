"""The manual agrees with the code."""

import pkgutil
import re
from collections import Counter

import pytest

from claimline.cli.app import _COMMANDS
from claimline.method import constants as c
from claimline.method.scoring.assessment import assess
from claimline.method.scoring.conclude import conclude
from claimline.method.scoring.risk import RUBRIC
from tests.support import settings_page
from tests.support.public_data import ROOT
from tests.support.samples.records import outline, passage, searched, source

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ALL_PAGES = sorted({*PAGES, *ROOT.glob("*.md")})
PACKAGE = ROOT / "shared" / "claimline"


def text_of(name):
    return " ".join((ROOT / "docs" / name).read_text().split())


@pytest.mark.parametrize(
    "statement",
    [
        f"Version {c.METHOD_VERSION}.",
        f"announced {c.METHOD_NOTICE_DAYS} days before",
        f"less than {c.MIN_COVERAGE:.0%} of the video",
        f"one per {c.MAX_SECONDS_PER_PASSAGE // c.MINUTE} minutes",
        f"There are {c.FIRST_PASS_ATTEMPTS} attempts",
        f"at most {c.MAX_SOURCES} sources of tier 1 or {c.MAX_COUNTING_TIER}",
        f"and {c.MAX_CONTEXT_SOURCES} for context",
        f"has {c.MAJORITY_RATIO} times as many",
        f"at most {c.RECEIPT_MAX_SENTENCES} whole sentences and {c.RECEIPT_MAX_CHARS} characters",
        f"up to {c.MAX_NEAREST} nearest sentences",
        f"under {c.MIN_COLOURED_FOR_ROUTINE}% of the checkable claims",
        f"up to {c.MAX_PROPOSALS} proposed sources",
        f"from the last {c.RECENT_EVENT_DAYS} days",
        f"expected = {c.EXPECTED_SOURCES} x coloured",
        *(f"{weight}% {axis}" for axis, weight in c.RISK_WEIGHTS.items()),
        f"Up to {c.RISK_ROUTINE_MAX} is Routine, up to {c.RISK_CLOSER_LOOK_MAX} is",
        *(f"| {axis} | {rubric} |" for axis, rubric in RUBRIC.items()),
        f"From {c.MOMENT_BEFORE} seconds before a moment to {c.MOMENT_AFTER} after",
        f"up to {c.MOMENT_MAX_CLAIMS} factual claims",
        f"cached for {c.CLAIM_CACHE_SECONDS // c.HOUR} hours",
        f"per started {c.SECONDS_PER_CREDIT // c.MINUTE} minutes",
        f"{c.OWN_KEY_ANALYSES_PER_DAY} times in 24 hours",
    ],
    ids=lambda statement: statement[:30],
)
def test_the_method_page_states_the_constants(statement):
    assert statement in text_of("method.md")


@pytest.mark.parametrize(
    ("evidence", "case"),
    [
        ("not checkable, or could not be checked", passage(kind="opinion")),
        ("S ≥ 1 and C ≥ 1", passage(source(), source("contradicts"))),
        ("C ≥ 1", passage(source("contradicts"))),
        ("Q ≥ 1, a live expert debate", passage(source("qualifies", live_debate=True))),
        ("Q ≥ 1", passage(source("qualifies"))),
        ("S ≥ 2", passage(source(), source())),
        ("S = 1", passage(source())),
        ("only tier 3 agrees", passage(source(tier=3))),
        ("the web or a library was searched, nothing found", passage()),
        (
            "only specialist indexes were searched, nothing found",
            passage(trail=searched("specialist")),
        ),
    ],
    ids=range(10),
)
def test_the_method_pages_table_is_the_codes(evidence, case):
    row = assess(case)
    assert f"| {evidence} | {row.colour} | {row.verdict} | {row.label} |" in text_of("method.md")


def test_the_method_pages_worked_example_is_the_codes():
    passages = (passage(*(source() for _ in range(n))) for n in (2, 2, 1, 1, 1, 1, 1, 0, 0))
    score = conclude(outline(*passages)).score
    said = f"expect {score.expected} sources; with {score.supporting} the score is {score.evidence}"
    assert said in text_of("method.md")


@pytest.mark.parametrize(
    "row",
    [
        f"Video | {c.MAX_VIDEO_SECONDS // c.HOUR} hours",
        f"Caption file | {c.MAX_CAPTION_BYTES // c.MB} MB",
        f"Media file | {c.MAX_MEDIA_BYTES // c.MB // 1024} GB",
        f"| {c.MAX_PAGE_BYTES // c.MB} MB; a PDF, {c.MAX_PDF_BYTES // c.MB} MB",
        f"Redirects | {c.MAX_REDIRECTS} |",
        f"Claim | {c.MAX_CLAIM_CHARS:,} characters",
        f"body | {c.MAX_BODY_BYTES // 1024} KB",
        f"first_pass task | {c.FIRST_PASS_SECONDS} s",
        f"verify_pass task | {c.VERIFY_PASS_SECONDS} s",
        f"analysis | {c.SECOND_PASS_SECONDS // c.MINUTE} minutes",
    ],
)
def test_the_limitations_page_states_the_limits(row):
    assert row in text_of("limitations.md")


def test_the_settings_page_is_up_to_date():
    assert (ROOT / "docs" / "settings.md").read_text() == settings_page.page(), "Run `make docs`."


def test_every_command_is_in_the_manual():
    assert [name for name in _COMMANDS if f"`{name}" not in text_of("command-line.md")] == []


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def anchors_in(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.name)
def test_links_files_and_settings_that_a_page_names_exist(page):
    text = page.read_text()
    links = re.findall(r"\]\((?!https?:)([^)]+)", text)
    assert [link for link in links if not resolves(link, page)] == []
    files = re.findall(r"`((?:\w+/)+\w+\.py)`", text)
    assert [
        name for name in files if not ((ROOT / name).exists() or (PACKAGE / name).exists())
    ] == []
    assert set(re.findall(r"CLAIMLINE_[A-Z_]*[A-Z]\b", text)) <= set(
        re.findall(r"\w+", settings_page.page())
    )


def test_pages_that_the_source_cites_exist():
    folders = ("shared", "bench", "deploy", "extension", "functions", "examples")
    files = (file for folder in folders for file in (ROOT / folder).rglob("*"))
    cited = {
        (link, file.name)
        for file in files
        if file.suffix in (".py", ".toml", ".js", ".html", ".txt", ".md")
        for link in re.findall(r"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
    }
    assert cited
    assert [each for each in cited if not resolves(each[0], ROOT / "README.md")] == []


def test_the_promised_python_names_import():
    promise = text_of("architecture.md").partition("## Compatibility")[2]
    names = re.findall(r"`(claimline\.[\w.]+)`", promise)
    assert len(names) == 6
    for name in names:
        pkgutil.resolve_name(name)
    package = pkgutil.resolve_name("claimline")
    assert all(getattr(package, name) for name in package.__all__)


def test_no_folder_has_more_than_twenty_python_files():
    counts = Counter(file.parent.relative_to(PACKAGE).as_posix() for file in PACKAGE.rglob("*.py"))
    assert {folder for folder, count in counts.items() if count > 20} == set()
