import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from claimline.errors import BadInput, OutOfTime, Unavailable
from claimline.ports.budget import Budget
from claimline.ports.evidence import Query
from tests.support.samples.library import BEES, DAM, PUBLISHER, RUMOUR, FakeEmbedder, found


def lakes(count):
    return [
        {"url": f"https://water.example/{n}", "title": f"Lake {n}", "text": f"The lake fell {n} m."}
        for n in range(count)
    ]


def progress_of(library):
    steps = []
    library.refresh(lambda done, total: steps.append((done, total)))
    return steps


def test_only_what_the_policy_accepts_is_found_read_or_embedded(shelf):
    shelf.lines(DAM, RUMOUR, DAM | {"url": "https://water.example/forum/dam"})
    embedder = FakeEmbedder()
    library = shelf.refreshed(embedder)
    assert len(embedder.texts) == 1
    assert found(library, "dam") == [DAM["url"]]
    assert library.document(RUMOUR["url"]) is None
    assert library.skipped == (
        "pages.jsonl: The source policy leaves out 2 documents: "
        "1 not from an approved publisher, 1 user content.",
    )


def test_rejected_documents_cannot_crowd_out_an_accepted_one(shelf):
    shelf.lines(*(RUMOUR | {"url": f"https://other.example/{n}"} for n in range(100)), DAM)
    assert found(shelf.library(), "dam cracked") == [DAM["url"]]


def test_meaning_finds_what_words_miss(shelf):
    shelf.lines(DAM, BEES)
    assert found(shelf.library(), "barrage") == []
    assert found(shelf.library(FakeEmbedder()), "barrage") == [DAM["url"]]


def test_a_document_that_both_rankings_hold_comes_first(shelf):
    shelf.lines(DAM, BEES)
    ranked = found(shelf.library(FakeEmbedder()), "pollinator, 168 metres above a meadow")
    assert ranked == [BEES["url"], DAM["url"]]


def test_at_most_eight_documents_come_back_each_once(shelf):
    long = DAM | {"text": "The lake is a lake. " * 2000}
    shelf.lines(long, *lakes(12))
    urls = found(shelf.library(FakeEmbedder()), "lake")
    assert len(urls) == len(set(urls)) == 8


@pytest.mark.parametrize("filler", ["Rain fell again. ", "rain fell again "])
def test_the_excerpt_is_the_matching_part_of_a_long_document(shelf, filler):
    text = filler * 300 + "The spillway opened in May. " + filler * 300
    shelf.lines(DAM | {"text": text})
    (candidate,) = shelf.library().search(Query(text="spillways"), Budget())
    assert "spillway" in candidate.excerpt
    assert candidate.excerpt in text
    assert len(candidate.excerpt) <= 1200


def test_a_title_query_looks_only_at_titles(shelf):
    other = {"url": "https://water.example/2", "title": "Orla dam repairs", "text": "It is dry."}
    shelf.lines(other, DAM, BEES | {"text": "The Orla dam has bees."})
    assert found(shelf.library(), "the ORLÁ dam", title=True) == [DAM["url"], other["url"]]
    assert found(shelf.library(), "A history of every dam built", title=True) == []


@pytest.mark.parametrize("title", [False, True])
def test_any_query_text_is_only_text(shelf, title):
    shelf.lines(DAM)
    library = shelf.library(FakeEmbedder())
    for text in [
        '"dam',
        "dam*",
        "^(dam",
        "-dam",
        "NOT dam",
        "dam:",
        "dam\x00\ud800",
        "dam " * 9999,
    ]:
        assert found(library, text, title=title) == [DAM["url"]]
    for text in ["", "???", "_", "NEAR(", "'; DROP TABLE words; --"]:
        assert found(library, text, title=title) == []


def test_a_search_respects_its_deadline(shelf):
    with pytest.raises(OutOfTime):
        shelf.library().search(Query(text="dam"), Budget(-1))


def test_lines_with_one_canonical_url_are_one_document(shelf):
    more = DAM | {"url": "http://www.water.example/dam/#b", "text": "It is old.", "date": "2020-05"}
    shelf.lines(DAM, more, DAM)
    document = shelf.library().document("https://water.example/dam?utm_source=a")
    assert document.text == f"{DAM['text']}\nIt is old."
    assert (document.url, document.date) == (DAM["url"], "2020-05")
    assert shelf.library().document(DAM["url"]) == document


def test_a_doi_link_leads_to_the_paper(shelf):
    shelf.lines(DAM | {"url": "https://water.example/doi/10.5555/Orla"})
    assert shelf.library().document("https://doi.org/10.5555/orla").doi == "10.5555/orla"
    assert shelf.library().document("https://other.example/doi/10.5555/orla") is None


def test_an_unchanged_library_is_neither_read_nor_embedded_again(shelf):
    shelf.lines(DAM, BEES)
    assert progress_of(shelf.library(FakeEmbedder())) == [(1, 1), (2, 2)]
    os.utime(shelf.folder / "pages.jsonl", (1, 1))
    assert progress_of(shelf.library(FakeEmbedder(stop_after=0))) == []


def test_only_what_changed_is_embedded_and_what_went_is_forgotten(shelf):
    shelf.lines(DAM, BEES)
    shelf.lines(*lakes(1), name="old/lakes.jsonl")
    embedder = FakeEmbedder()
    library = shelf.refreshed(embedder)
    shelf.lines(DAM | {"text": DAM["text"].replace("168", "169")}, BEES)
    (shelf.folder / "old/lakes.jsonl").unlink()
    library.refresh()
    assert embedder.texts[3:] == ["The Orla dam\nThe Orla dam is 169 metres tall."]
    assert (found(library, "169"), found(library, "168")) == ([DAM["url"]], [])
    assert found(library, "lake") == []


def test_an_edit_that_keeps_size_and_date_is_seen(shelf):
    for height in ("168", "169"):
        shelf.lines(DAM | {"text": f"It is {height} m."})
        os.utime(shelf.folder / "pages.jsonl", (1, 1))
        assert height in shelf.library().document(DAM["url"]).text


def test_another_policy_or_embedder_gets_its_own_answers(shelf):
    shelf.lines(DAM, RUMOUR)
    first = shelf.refreshed(FakeEmbedder())
    assert found(shelf.library(FakeEmbedder(), "other.example"), "barrage") == [RUMOUR["url"]]
    newer = FakeEmbedder("newer")
    shelf.refreshed(newer)
    assert len(newer.texts) == 1
    assert found(first, "barrage") == [DAM["url"]]


def test_a_running_library_sees_what_another_has_indexed(shelf):
    shelf.lines(DAM)
    running = shelf.refreshed(FakeEmbedder())
    shelf.lines(BEES)
    shelf.refreshed()
    assert (found(running, "pollinator"), found(running, "dam")) == ([BEES["url"]], [])


def test_an_interrupted_first_index_resumes(shelf):
    shelf.lines(*lakes(100))
    interrupted, resumed = FakeEmbedder(stop_after=1), FakeEmbedder()
    with pytest.raises(KeyboardInterrupt):
        shelf.refreshed(interrupted)
    shelf.refreshed(resumed)
    assert 0 < len(resumed.texts) == 100 - len(interrupted.texts) < 100


def test_reading_resumes_inside_one_long_file(shelf, monkeypatch):
    monkeypatch.setattr("claimline.evidence.library._formats._STEP_BYTES", 1000)
    shelf.lines(*lakes(50), {})
    steps = 1 + (shelf.folder / "pages.jsonl").stat().st_size // 1000

    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        shelf.library().refresh(interrupt)
    library = shelf.library()
    assert progress_of(library) == [(n, steps - 2) for n in range(1, steps - 1)] != []
    assert all(library.document(lake["url"]).text == lake["text"] for lake in lakes(50))
    assert library.skipped == ('pages.jsonl, line 51: "url" is missing.',)


def test_trust_is_part_of_the_fingerprint(shelf):
    shelf.write("notes.md", DAM["text"])
    assert shelf.library().fingerprint != shelf.library(trusted=True).fingerprint


@pytest.mark.parametrize("title", [False, True])
def test_own_documents_are_found_only_by_a_query_that_asks(shelf, title):
    shelf.write("Orla dam.txt", DAM["text"])
    library = shelf.library(FakeEmbedder(), trusted=True)
    assert found(library, "Orla dam", title=title) == []
    assert found(library, "Orla dam", title=title, own_documents=True) == ["library:Orla%20dam.txt"]


def test_an_own_address_opens_nothing_outside_the_index(shelf):
    shelf.write("notes.txt", DAM["text"])
    (shelf.root / "secret.txt").write_text(DAM["text"])
    library = shelf.library()
    assert library.document("library:notes.txt").text == DAM["text"]
    assert library.document("library:../secret.txt") is None
    assert library.document(f"library:{shelf.root}/secret.txt") is None


FRENCH = {
    "url": "https://water.example/chantier",
    "title": "Chantier",
    "text": "Les ouvriers ont élevé l’écluse du barrage, et les chevaux ont tiré toute l’œuvre.",
}


@pytest.mark.parametrize(
    "word", ["un cheval", "d'écluses", "l'ecluse", "ils élevaient", "l'oeuvre"]
)
def test_french_is_matched_across_endings_elision_and_accents(shelf, word):
    shelf.lines(FRENCH, BEES)
    assert found(shelf.library(), word, language="fr-CA") == [FRENCH["url"]]


def test_english_alone_never_calls_the_multilingual_embedder(shelf):
    shelf.lines(DAM, BEES)
    library = shelf.refreshed(FakeEmbedder(), multilingual=FakeEmbedder("many", stop_after=0))
    assert found(library, "Pollinators visit flowers.") == [BEES["url"]]
    assert found(library, "Attila conquered Constantinople.") == []


def test_the_first_french_claim_has_an_english_library_embedded_once_with_progress(shelf):
    shelf.lines(DAM, BEES)
    many = FakeEmbedder("many")
    library = shelf.library(FakeEmbedder(), multilingual=many)
    steps = progress_of(library)
    steps.clear()
    for _ in range(2):
        assert found(library, "Le barrage est très haut et très ancien.") == [DAM["url"]]
    assert (steps, len(many.texts)) == ([(2, 2)], 2 + 2)


def test_an_english_claim_finds_a_french_page_and_each_embedder_reads_its_own(shelf):
    shelf.lines(FRENCH, BEES, *lakes(1))
    english, many = FakeEmbedder(), FakeEmbedder("many")
    library = shelf.refreshed(english, multilingual=many)
    assert [text.split("\n")[0] for text in english.texts] == ["Bees", "Lake 0"]
    assert [text.split("\n")[0] for text in many.texts] == ["Chantier"]
    assert found(library, "The dam was built with horses.") == [FRENCH["url"]]


def test_the_fingerprint_follows_the_content_and_needs_no_model(shelf):
    shelf.lines(DAM)
    library = shelf.library(FakeEmbedder(stop_after=0))
    before = library.fingerprint
    os.utime(shelf.folder / "pages.jsonl", (1, 1))
    shelf.refreshed()
    assert library.fingerprint == before
    shelf.lines(BEES)
    assert library.fingerprint != before


def _other_format(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA user_version = 99; UPDATE parts SET text = 'Another format.'")


def _lost_table(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("DROP TABLE words")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"x")),
        _other_format,
        _lost_table,
    ],
)
def test_a_damaged_index_is_rebuilt(shelf, damage):
    shelf.lines(DAM)
    shelf.refreshed(FakeEmbedder())
    damage(next(shelf.index_dir.glob("*.sqlite")))
    library = shelf.library(FakeEmbedder())
    assert found(library, "barrage") == [DAM["url"]]
    assert library.document(DAM["url"]).text == DAM["text"]


def test_an_index_that_cannot_be_written_says_so(shelf):
    shelf.lines(DAM)
    shelf.index_dir.write_text("a file is in the way")
    with pytest.raises(Unavailable, match="index"):
        shelf.refreshed()


def test_threads_share_one_library(shelf):
    shelf.lines(DAM, BEES)
    library = shelf.library(FakeEmbedder())
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda text: found(library, text), ["dam", "bees"] * 30))
    assert answers == [[DAM["url"]], [BEES["url"]]] * 30


@pytest.mark.slow
def test_two_processes_index_once_between_them_and_leave_the_folder_alone(shelf):
    shelf.lines(*lakes(300))
    shelf.library()
    script = """
import sys, pathlib
from claimline.evidence.library import Library
from claimline.evidence.publishers import Publishers
folder, index, approved = map(pathlib.Path, sys.argv[1:])
Library(folder, index, Publishers.load(approved), None).refresh(print)
"""
    paths = [shelf.folder, shelf.index_dir, shelf.root / "approved.toml"]
    with ThreadPoolExecutor(2) as pool:
        printed = pool.map(subprocess.check_output, [[sys.executable, "-c", script, *paths]] * 2)
    assert sorted(output.strip() for output in printed) == [b"", b"1 1"]
    assert found(shelf.library(), "299") == ["https://water.example/299"]
    assert [path.name for path in shelf.folder.iterdir()] == ["pages.jsonl"]


def test_a_missing_or_empty_folder_is_bad_input(shelf):
    with pytest.raises(BadInput, match="holds no documents"):
        shelf.refreshed()
    shelf.write("notes.md", " ")
    with pytest.raises(BadInput, match=r"notes\.md: It has no text"):
        shelf.refreshed()
    shelf.folder /= "absent"
    with pytest.raises(BadInput, match="no such folder"):
        shelf.refreshed()


def test_a_folder_may_hold_only_publishers(shelf):
    shelf.write("publishers.toml", PUBLISHER.format("water.example"))
    library = shelf.refreshed(FakeEmbedder())
    assert (found(library, "dam"), library.skipped) == ([], ())
