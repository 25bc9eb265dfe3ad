import io
import json

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.inputs.captions import read_captions
from tests.support.public_data import DATA, files, needs_data

HOST, GUEST = "Host One", "Guest Two"
DAM, LAKE = "The dam opened in 1961.", "The lake is 40 metres deep."
OTTER = f"{HOST}  0:03\n{DAM}\n\n{GUEST}  2:10\n{LAKE}\n"
TEAMS = [
    "Dam review-20240504-Meeting Recording",
    "May 4, 2024, 2:03PM",
    "2m 20s",
    f"\n{HOST} started transcription",
    f"\n{HOST}   0:03\n{DAM}",
    f"\n{GUEST}   2:10\n{LAKE}",
    f"\n{HOST} stopped transcription",
]


def turns(data):
    return [(segment.speaker, segment.text) for segment in read_captions(data).segments]


def cues(*texts):
    timed = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}" for n, text in enumerate(texts))
    return "WEBVTT\n\n" + "\n\n".join(timed)


def word_file(paragraphs):
    document, saved = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(saved)
    return saved.getvalue()


EXPORTS = {
    "otter": OTTER,
    "otter with its header and footer": "Dam review\nSat, May 04, 2024 2:03PM • 2:20\n"
    f"SUMMARY KEYWORDS\ndam, lake\nSPEAKERS\n{HOST}, {GUEST}\n\n{OTTER}\n"
    "Transcribed by https://otter.ai\n",
    "otter with single spaces": OTTER.replace("  ", " "),
    "otter in word": word_file(OTTER.split("\n")),
    "teams in word": word_file(TEAMS),
    "teams vtt": f"WEBVTT\n\n7f-a1/9-0\n00:00:03.000 --> 00:00:06.000\n<v {HOST}>{DAM}</v>\n\n"
    f"7f-a1/12-0\n00:02:10.000 --> 00:02:14.000\n<v.loud {GUEST}>The lake is\n40 metres deep.</v>",
    "zoom vtt": f"WEBVTT\n\n1\n00:00:03.000 --> 00:00:06.000\n{HOST}: {DAM}\n\n"
    f"2\n00:02:10.000 --> 00:02:14.000\n{GUEST}: {LAKE}",
    "time in brackets": f"{HOST} (00:03):\n{DAM}\n\n{GUEST} [02:10]: {LAKE}",
    "time first": f"[0:03] {HOST}: {DAM}\n[2:10] **{GUEST}:** {LAKE}",
    "json": json.dumps(
        [{"start": 3, "text": DAM, "speaker": HOST}, {"start": 130, "text": LAKE, "speaker": GUEST}]
    ),
    "ass": f"[Events]\nDialogue: 0,0:00:03.00,0:00:06.00,Default,{HOST},0,0,0,,{DAM}\n"
    f"Dialogue: 0,0:02:10.00,0:02:14.00,Default,{GUEST},0,0,0,,{LAKE}",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_its_speakers_and_times_and_no_name_in_the_words(name):
    transcript = read_captions(EXPORTS[name])
    said = [(segment.start, segment.speaker, segment.text) for segment in transcript.segments]
    assert said == [(3, HOST, DAM), (130, GUEST, LAKE)]
    assert read_captions(transcript.model_dump_json()) == transcript


def test_an_older_teams_document_names_the_speaker_under_the_times():
    said = [(HOST, DAM), (GUEST, LAKE), (HOST, "Thanks.")]
    blocks = (f"0:0:{n}.0 --> 0:0:{n}.900\n{who}\n{text}" for n, (who, text) in enumerate(said))
    assert turns(word_file(blocks)) == said


def test_zooms_time_of_day_counts_from_the_first_words_even_past_midnight():
    transcript = read_captions(f"[{HOST}] 23:59:00\n{DAM}\n\n[{GUEST}] 00:01:07\n{LAKE}")
    assert [(s.start, s.speaker) for s in transcript.segments] == [(0, HOST), (127, GUEST)]
    assert "23:59:00" in transcript.warnings[0]


def test_a_turn_that_otter_could_not_name_has_no_speaker():
    assert turns(f"{OTTER}\n2:30\nIt is not.")[-1] == (None, "It is not.")


@pytest.mark.parametrize("form", [cues, lambda *lines: "\n".join(lines)], ids=["cues", "text"])
def test_a_sentence_that_one_speaker_continues_stays_whole(form):
    transcript = read_captions(form(f"{HOST}: The Orrin Dam opened", f"{HOST}: in 1961."))
    assert transcript.text == "The Orrin Dam opened in 1961."
    assert {segment.speaker for segment in transcript.segments} == {HOST}


def test_a_label_holds_until_the_next_and_asides_are_never_speakers():
    assert turns(
        "ANA VELL, ANCHOR: Welcome.\n\n(APPLAUSE)\n\nNOTE: it is late.\n\nORR: Thanks.\n\n"
        "Paris: That is where.\n\n(LAUGHTER) VELL (on tape): Go on.\n\nORR:\nYes. VELL: Good."
    ) == [
        ("ANA VELL", "Welcome."),
        ("ANA VELL", "(APPLAUSE)"),
        ("ANA VELL", "NOTE: it is late."),
        ("ORR", "Thanks."),
        ("ORR", "Paris: That is where."),
        ("ORR", "(LAUGHTER)"),
        ("ANA VELL", "Go on."),
        ("ORR", "Yes."),
        ("ANA VELL", "Good."),
    ]


@pytest.mark.parametrize(
    "name", ["ana.vell", "Vell, Ana (Guest)", "Dr. Ana de Vell", "A.-M. V.", "田中"]
)
def test_a_name_is_kept_as_the_meeting_wrote_it(name):
    said = [(name, "hello"), (HOST, "Hello."), (name, "40 metres"), (GUEST, "yes")]
    assert turns(cues(*(f"{who}: {text}" for who, text in said))) == said


def test_a_broadcast_mark_is_a_new_speaker_who_is_numbered_unless_named():
    assert turns(cues("Welcome.", "&gt;&gt; Thanks.", "It opened. >> When?", ">>> Now.")) == [
        ("Speaker 1", "Welcome."),
        ("Speaker 2", "Thanks."),
        ("Speaker 2", "It opened."),
        ("Speaker 3", "When?"),
        ("Speaker 4", "Now."),
    ]
    assert turns(cues(">> Reporter: It fell.", ">> Why?")) == [
        ("Reporter", "It fell."),
        ("Speaker 1", "Why?"),
    ]


def test_a_transcript_that_lost_its_line_breaks_keeps_its_speakers():
    assert turns("VELL: It is old. QUESTION: How old? DR. ORR: Very. Again: very.") == [
        ("VELL", "It is old."),
        ("QUESTION", "How old?"),
        ("DR. ORR", "Very."),
        ("DR. ORR", "Again: very."),
    ]


def test_initials_stand_for_the_name_that_was_given_in_full():
    said = cues("Ana Vell : Oui.\nJean-Marc Orr : Non.", *["A. V. : Si.", "JMO: Non.", "Non."] * 2)
    ana, jean = "Ana Vell", "Jean-Marc Orr"
    assert [speaker for speaker, _ in turns(said)] == [ana, jean, *[ana, jean, jean] * 2]


def test_two_voices_in_one_cue_share_its_time():
    segments = read_captions(cues("<v Ana>Why?</v> <v Ben>Rain</v>")).segments
    assert [(s.start, s.end, s.speaker) for s in segments] == [(0, 0.5, "Ana"), (0.5, 1, "Ben")]


@pytest.mark.parametrize(
    "text",
    [
        "Note: The dam is old.\nNote: The lake is deep.",
        "Step 1: Drain it.\nStep 2: Mend it.\nFun Fact: It leaks.",
        "Myth: It leaks.\nFact: It holds.\nMyth: It is new.",
        "France: 67 million people.\nGermany: 83 million people.",
        "USA: 330 million.\nUK: 67 million.\nUSA: 50 states.",
        "NASA: 18,000 staff.\nIt is large.",
        "Orrin Dam: A History\nIt opened in 1961.\nIt is tall.",
        "He said: It holds.\nIt did not.\nHe said: Sorry.",
        "(APPLAUSE)\nThank you.\n[Music]",
        "We know that x >> y here.",
        "We read\nJohn 3:16\nand went home.",
        "We met at 10:30\nand talked.\nWe left at 11:45\nand slept.",
    ],
)
def test_what_only_looks_like_a_label_stays_in_the_words(text):
    for form in (text, cues(*text.split("\n"))):
        transcript = read_captions(form)
        assert transcript.text == text.replace("\n", " ")
        assert {segment.speaker for segment in transcript.segments} == {None}


@given(st.lists(st.sampled_from(["ANA: ", ">> ", "<v Ben>", "(APPLAUSE) ", "yes. ", "\n"])))
def test_whatever_the_labels_every_word_is_kept_once(pieces):
    transcript = read_captions("".join(pieces) + "yes.")
    assert transcript.text.count("yes.") == pieces.count("yes. ") + 1
    assert "<v" not in transcript.text


@needs_data
@pytest.mark.parametrize("path", files("eval/debates/*.txt"))
def test_real_debates_give_the_speaker_of_each_checked_sentence(path):
    rows = map(json.loads, (DATA / "eval/debates/said.jsonl").read_text().splitlines())
    said = {}
    for speaker, text in turns(path.read_bytes()):
        said[speaker] = f"{said.get(speaker, '')} {text}"
    checked = [row for row in rows if row["event"] == path.stem]
    assert checked and None not in said
    assert all(" ".join(row["text"].split()) in said[row["speaker"]] for row in checked)
