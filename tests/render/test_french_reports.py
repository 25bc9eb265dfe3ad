"""Whatever goes wrong in reading, searching or judging, the report says it in French too."""

import pytest

from claimline.figures.said import Said
from claimline.inputs.captions import read_captions
from claimline.method.ids import sha256
from claimline.method.messages import message
from claimline.pipeline.first_pass.content import from_transcript
from claimline.pipeline.inputs import read_transcript
from claimline.pipeline.runs import Run
from claimline.pipeline.second_pass.safeguards import held_to_its_figures
from claimline.render import export, locales
from tests.support.catalogue import PACKAGE, uncoded
from tests.support.samples.library import Shelf
from tests.support.samples.reports import source, varied

# What these modules say can end in a report's notes or in its trail.
REPORTED = (
    "documents/**/*.py",
    "engines/**/*.py",
    "evidence/extract/*.py",
    "evidence/library/_*.py",
    "evidence/our_outputs.py",
    "evidence/providers/*.py",
    "evidence/reader/*.py",
    "evidence/statistics/*.py",
    "hosted/reports/outlines.py",
    "method/**/*.py",
    "pipeline/policy.py",
    "pipeline/second_pass/*.py",
    "ports/*.py",
)
# And so can what these say, but for a refusal, after which there is no report.
REPORTED_UNLESS_REFUSED = ("inputs/**/*.py", "pipeline/check.py", "pipeline/first_pass/*.py")
# These end the check before there is a report, or speak to the operator or to the model.
NO_REPORT = {
    "documents/pictures/decoding.py",
    "engines/gemini/questions.py",
    "engines/gemini/uploads.py",
    "evidence/reader/_downloads.py",
    "inputs/media/download.py",
    "method/claims/safeguards.py",
    "pipeline/first_pass/cutting.py",
}
NEVER_SHOWN = (
    # A summary is shown only where there is no quotation.
    "The speaker ",
    # Refusals, in modules that say more.
    "The it engine was given nothing",
    "The local engine cannot watch",
    "Add it files.",
    "It lists no tables.",
    "is a table, not captions.",
    "The YouTube key's daily quota",
    "YouTube is limiting the key's",
)
SLIPS = """WEBVTT

00:01.000 --> 00:03.000
The lake is deep.

00:04.000 --> 00:0x.000
This cue is broken.

00:07.000 --> 00:09.000
The dam is tall.
"""
DRAFT = (
    "The lake is deep.\n\n[B-roll: the dam]\n[B-roll: the lake]\n\n"
    "The dam is tall.\n\n[B-roll: a boat]\n"
)


def in_french(texts):
    with locales.speaking("fr"):
        return [locales.told(text).replace("\xa0", " ") for text in texts]


def stored(record):
    return type(record).model_validate_json(record.model_dump_json())


def test_every_sentence_that_can_end_in_a_report_has_a_code():
    refusals = ("BadInput", "Unreadable", "FirstPassFailed", "Stopped")
    found = {
        (file.relative_to(PACKAGE).as_posix(), text)
        for patterns, but_in in ((REPORTED, ()), (REPORTED_UNLESS_REFUSED, refusals))
        for pattern in patterns
        for file in PACKAGE.glob(pattern)
        for text in uncoded(file, but_in=(*but_in, "RuntimeError"))
    }
    shown = [text for name, text in found if name not in NO_REPORT]
    assert sorted(text for text in shown if not text.startswith(NEVER_SHOWN)) == []
    assert {name for name, _ in found} >= NO_REPORT


@pytest.mark.parametrize(
    ("text", "french"),
    [
        (
            SLIPS,
            "Un sous-titre a été ignoré : les temps de la ligne 6 sont illisibles "
            "('00:04.000 --> 00:0x.000').",
        ),
        (
            DRAFT,
            "Les indications, les notes, le code et les listes de sources ne sont pas vérifiés : "
            "lignes 3 à 4, 8.",
        ),
    ],
)
def test_what_was_not_read_keeps_its_french_through_a_stored_check(text, french):
    run = stored(Run(subject=from_transcript(read_captions(text), "lake", "The lake")))
    assert in_french(run.subject.notes) == in_french(run.subject.transcript.warnings) == [french]


@pytest.mark.parametrize("teen", [False, True])
@pytest.mark.parametrize("format", ["html", "markdown"])
def test_an_export_names_the_unread_lines_in_french(format, teen):
    report = stored(varied().but(unread=read_captions(SLIPS).unread))
    text = export(report, format, teen=teen, language="fr").decode()
    assert "Un sous-titre a été ignoré" in text and "A cue was skipped" not in text


def test_an_upload_is_known_by_the_same_hash_as_before_its_warnings_had_codes():
    upload = read_transcript(SLIPS)
    plain = upload.transcript.but(
        warnings=tuple(map("".join, upload.transcript.warnings)),
        unread=tuple(map("".join, upload.transcript.unread)),
    )
    assert upload.transcript.messages and upload.sha256 == sha256(plain.model_dump_json())


def test_what_the_library_leaves_out_is_said_in_french_from_its_index(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.write("memo.docx", b"PK\x03\x04 cut short")
    shelf.write("notes.txt", b"\x00\x01\x02" * 50)
    shelf.write("pages.jsonl", '{"url": "https://water.example/lake"}')
    shelf.write("lake.md", "The lake is deep.")
    shelf.refreshed()
    assert in_french(shelf.library().skipped) == [
        "memo.docx est endommagé : son archive est tronquée ou cassée.",
        "notes.txt est binaire, ce n’est pas du texte.",
        "pages.jsonl, ligne 1 : il manque « title ».",
    ]


def test_a_caveat_and_the_working_after_it_are_both_said_in_french():
    caveat = message("retraction_unchecked", "We could not check whether it has been retracted.")
    paper = source("Lakes Review", said="The fee rose from €1,000 to €2,000.").but(note=caveat)
    held = held_to_its_figures(Said("The fee doubled.", "en"), paper)
    [french] = in_french([stored(held).note])
    assert french.startswith(f"{in_french([caveat])[0]} Calcul") and "We could" not in french
