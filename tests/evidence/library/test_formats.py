import json
import textwrap
import zipfile

import pytest
from docx.oxml import OxmlElement

from claimline.evidence.library import Library
from claimline.evidence.publishers import Publishers
from claimline.language.text import normalise
from tests.support.public_data import DATA, needs_data
from tests.support.samples.library import BEES, DAM, found, word_file
from tests.support.samples.pdf import printed_pdf

URL = DAM["url"]
FIRST = (
    "The Orla dam is 168 metres tall and was finished in 1936 by the Water Office of Upper "
    "Orla. It holds back a lake that supplies the café and the three towns of the valley below."
)
SECOND = "An audit in 2020 found the spillway sound, and asked for new gates within ten years."
TEXT = f"{FIRST}\n{SECOND}"
WRAPPED = f"{textwrap.fill(FIRST, 60)}\n\n{textwrap.fill(SECOND, 60)}\n"
PAGE = f"""<html><head><title>The Orla dam</title>{{}}</head>
<body><article><h1>The Orla dam</h1><p>{FIRST}</p><p>{SECOND}</p></article></body></html>"""
CANONICAL_PAGE = PAGE.format(f'<link rel="canonical" href="{URL}">')

SAVED = [
    ("a.jsonl", json.dumps(DAM | {"text": TEXT}, ensure_ascii=False)),
    ("a.jsonl", "\n" + json.dumps(DAM | {"text": WRAPPED, "extra": 1, "date": None}) + "\n\n"),
    ("a.jsonl", json.dumps([DAM | {"text": TEXT}], indent=2)),
    ("a.md", f"---\ntitle: 'The Orla dam'\nurl: {URL}\ntags:\n  - water\n---\n{WRAPPED}"),
    ("a.md", f"---\ntitle: >-\n  The Orla\n  dam\nsource: {URL}\n---\n{WRAPPED}"),
    ("a.md", f'+++\ntitle = "The Orla dam"\nurl = "{URL}"\n+++\n{WRAPPED}'),
    ("a.md", f"---\ntitle: The Orla dam\nabout: Dams: a history\nurl: {URL}\n---\n{WRAPPED}"),
    ("a.md", f"---\ntitle: The Orla dam\ndate: 2020-13-45\nurl: {URL}\n...\n{WRAPPED}"),
    ("deep/er/A.MD", f"# The Orla dam\n\n**Source:** [Water Office]({URL})\n\n{WRAPPED}"),
    ("a.md", f"The Orla dam\n====\n{WRAPPED}\n_Source: <{URL}>_"),
    ("a.md", f"#\xa0The Orla dam\nSource:\xa0{URL}\n\n{WRAPPED}"),
    ("a.txt", f"The Orla dam\nSource: {URL}\n{WRAPPED}"),
    ("a.html", CANONICAL_PAGE),
    ("a.htm", f"<!-- saved from url=(0025){URL} -->\n{PAGE.format('')}"),
]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
@pytest.mark.parametrize(("name", "content"), SAVED, ids=range(len(SAVED)))
def test_every_way_of_saving_gives_the_same_document(shelf, name, content, encoding, line_end):
    shelf.write(name, content.replace("\n", line_end).encode(encoding))
    document = shelf.library().document(URL)
    assert (document.title, document.text) == ("The Orla dam", TEXT)


def test_a_pdf_is_read_at_the_address_that_it_states(shelf):
    shelf.write("a.pdf", printed_pdf([SECOND], Title="The audit", URL=URL))
    assert shelf.library().document(URL).text == SECOND


@pytest.mark.parametrize("width", [55, 64, 72, 80, 88])
def test_wrapped_text_is_one_block_wherever_the_lines_break(shelf, width):
    shelf.lines(DAM | {"text": textwrap.fill(f"{FIRST} {SECOND}", width)})
    assert shelf.library().document(URL).text == f"{FIRST} {SECOND}"


def test_headings_and_list_items_stay_their_own_blocks(shelf):
    text = f"History\n{SECOND}\nGates\n- two in 1990\n- one in 2001\nNone has failed."
    shelf.lines(DAM | {"text": text})
    assert shelf.library().document(URL).text == text


def test_markdown_gives_its_visible_words(shelf):
    shelf.write(
        "Orla.md",
        f"Source: {URL}_(Orla)\nDate: 2020-05-01\n\n"
        "It is *very* [tall](https://a.example): ~~200~~ 168 m &amp; 10<sup>6</sup> t.\n\n"
        "- one\n  item\n\n| Year | Level |\n|---|---|\n| 2020 | 4 m |\n\n```\ncode\n```\n",
    )
    document = shelf.library().document(f"{URL}_(Orla)")
    assert (document.title, document.date) == ("Orla", "2020-05-01")
    assert document.text == "It is very tall: 168 m & 10⁶ t.\none item\nYear | Level\n2020 | 4 m"


def test_each_file_that_is_left_out_says_why(shelf):
    shelf.lines(BEES | {"date": "03/01/2020"}, DAM | {"text": " "}, DAM | {"url": "ftp://a"})
    shelf.lines(DAM | {"title": "RETRACTED: The Orla dam"}, name="withdrawn.jsonl")
    shelf.write("binary.md", bytes(range(32)) * 9)
    shelf.write("binary.jsonl", bytes(range(32)) * 9)
    shelf.lines(DAM | {"url": "https://doi.org/10.5555/orla"}, name="doi.jsonl")
    shelf.write("locked.pdf", printed_pdf([SECOND], password="secret"))
    shelf.write("part-scanned.pdf", printed_pdf([SECOND], []))
    shelf.write("scan.pdf", printed_pdf([]))
    shelf.write("old.doc", "old")
    shelf.write("torn.pdf", "%PDF-1.4 torn")
    shelf.write("a.docx", "PK")
    library = shelf.library()
    assert library.skipped == (
        "a.docx is damaged: its archive is cut short or broken.",
        "binary.jsonl is binary, not text.",
        "binary.md is binary, not text.",
        "doi.jsonl, line 1: It states a DOI, but no address at its publisher.",
        "locked.pdf: The PDF needs a password.",
        "pages.jsonl, line 1: Only its date is left out: write it as 2024-03-31.",
        "pages.jsonl, line 2: It has no text.",
        "pages.jsonl, line 3: Its address is not a plain http or https one.",
        "part-scanned.pdf: Only its pages with no text, which may be scans, are left out: 2.",
        "scan.pdf: The PDF has no text layer: it may be a scan.",
        "torn.pdf: The PDF is damaged: its pages cannot be found.",
        "withdrawn.jsonl, line 1: Its title says that it has been retracted.",
        "old.doc: It is not PDF, Word (.docx), Markdown, plain text, HTML, JSONL, "
        "CSV, Excel or ODS.",
    )
    assert found(library, "dam bees") == [BEES["url"]]


def test_lock_files_hidden_files_and_a_saved_pages_frames_are_passed_over(shelf):
    shelf.write("page.html", PAGE.format(""))
    for name in ("page_files/frame.html", ".git/a.html", ".a.html", "~$a.html", "~$a.docx"):
        shelf.write(name, CANONICAL_PAGE)
    library = shelf.library()
    assert (found(library, "dam", own_documents=True), library.skipped) == (
        ["library:page.html"],
        (),
    )


@pytest.mark.parametrize(
    ("name", "content", "title", "text"),
    [
        ("a.html", PAGE.format(""), "The Orla dam", TEXT),
        ("a.md", f"# The Orla dam\n\n{WRAPPED}", "The Orla dam", TEXT),
        ("a.md", f"---\n{FIRST}\n\n---\n{SECOND}", None, None),
        ("a.md", f"# Notes\n{FIRST}\n\nSource: {URL}\n\n{SECOND}", "Notes", None),
        ("a.md", "It employs 450[^1] people.[^note]", "a", "It employs 450 people."),
        ("a.md", "It employs 450<sup>2</sup> people.", "a", "It employs 450 people."),
        ("Notes.txt", WRAPPED, "Notes", TEXT),
        ("a.txt", f"The Orla dam\n\n{WRAPPED}", "The Orla dam", TEXT),
        ("Audit.pdf", printed_pdf([SECOND], doi="10.5555/orla"), "Audit", SECOND),
        ("Audit.pdf", printed_pdf(textwrap.wrap(SECOND, 50)), "Audit", SECOND),
        ("a.pdf", printed_pdf(["The audit", SECOND]), "The audit", f"The audit\n{SECOND}"),
        ("a.docx", word_file("The Orla dam", FIRST, "", SECOND), "The Orla dam", TEXT),
        ("Memo.DOCX", word_file(FIRST, f"Source: {URL}"), "Memo", f"{FIRST}\nSource: {URL}"),
    ],
    ids=range(13),
)
def test_a_file_with_no_address_is_the_users_own(shelf, name, content, title, text):
    shelf.write(f"été 1/{name}", content)
    document = shelf.library().document(f"library:%C3%A9t%C3%A9%201/{name}")
    assert document.title == (title or "a")
    assert document.text == text if text else FIRST in document.text and SECOND in document.text
    assert document.doi is None


def test_word_gives_its_visible_words_with_tables_and_tracked_changes(shelf):
    def marked(document):
        paragraph = document.add_paragraph()
        for at, text in enumerate(["It employs 450", "2", " people on 10", "6", " m", "2", "."]):
            paragraph.add_run(text).font.superscript = at % 2 == 1

    def revised(document):
        paragraph = document.add_paragraph("It is ")
        for change, text in (("w:del", "200"), ("w:ins", "168")):
            wrapper = OxmlElement(change)
            wrapper.append(paragraph.add_run(text).element)
            paragraph._p.append(wrapper)
        paragraph.add_run(" not").font.strike = True
        paragraph.add_run(" never").font.hidden = True
        paragraph.add_run(" m tall.")

    shelf.write("a.docx", word_file(marked, [["Year", "Level"], ["2020", "4 m"]], revised))
    assert shelf.library().document("library:a.docx").text.split("\n") == [
        "It employs 450 people on 10⁶ m².",
        "Year | Level",
        "2020 | 4 m",
        "It is 168 m tall.",
    ]


def test_a_word_file_that_unpacks_past_the_limit_is_not_unpacked(shelf):
    shelf.lines(DAM)
    with zipfile.ZipFile(shelf.folder / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(32 * 2**20), compresslevel=1)
    assert shelf.library().skipped == (
        "a.docx unpacks to over the limit of 30 MB of text and markup.",
    )


def test_a_flood_of_broken_lines_is_counted(shelf):
    shelf.write("pages.jsonl", "broken\n" * 500 + json.dumps(DAM))
    assert shelf.library().skipped[10:] == ("pages.jsonl: 490 more warnings not shown.",)


def test_a_link_back_to_the_folder_is_not_followed_for_ever(shelf):
    shelf.lines(DAM)
    (shelf.folder / "again").symlink_to(shelf.folder)
    assert found(shelf.library(), "dam") == [URL]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"url": "https://water.example/a', "not valid JSON"),
        ("[1]", "each line must be one object"),
        ("[" * 99999, "each line must be one object"),
        ('{"title": "A", "text": "B"}', '"url" is missing'),
        ('{"url": "https://water.example/a", "title": "A", "text": 4}', '"text" must be a string'),
    ],
    ids=range(5),
)
def test_a_broken_line_is_skipped_and_named_each_time_until_it_is_mended(shelf, line, cause):
    shelf.write("pages.jsonl", f"{json.dumps(DAM)}\n\n{line}\n{json.dumps(BEES)}")
    for _ in range(2):
        library = shelf.refreshed()
        (warning,) = library.skipped
        assert warning.startswith(f"pages.jsonl, line 3: {cause}")
        assert (found(library, "dam"), found(library, "bees")) == ([URL], [BEES["url"]])
    shelf.lines(DAM)
    assert shelf.library().skipped == ()


@needs_data
def test_every_accepted_line_of_the_public_library_is_kept_word_for_word(tmp_path):
    policy, folder = Publishers.load(), DATA / "eval/library"
    library = Library(folder, tmp_path, policy, None)
    lines = (folder / "pages.jsonl").read_text(encoding="utf-8").strip().split("\n")
    accepted = [page for page in map(json.loads, lines) if policy.admission(page["url"]).accepted]
    assert len(accepted) > 150
    for page in accepted:
        assert normalise(page["text"]) in normalise(library.document(page["url"]).text)
