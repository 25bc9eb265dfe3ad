"""What editing suites and transcribers write, and what is posted as captions by mistake."""

import json

import pytest

from claimline.errors import BadInput
from claimline.inputs.captions import read_captions

TALL, OLD = "The weir is 1,250.5 metres long.", "It opened in 1961."


def read(data, **how):
    return [(round(s.start), s.speaker, s.text) for s in read_captions(data, **how).segments]


def srt(*cues):
    def at(seconds):
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"

    return "\n".join(
        f"{n}\n{at(a)} --> {at(b)}\n{text}\n" for n, (a, b, text) in enumerate(cues, 1)
    )


@pytest.mark.parametrize(
    "text",
    [
        "00;00;01;02 - 00;00;05;20\nAna Vell\n{}\n\n00;00;42;03 - 00;00;47;00\nTom Rusk\n{}",
        "[01:00:01:02 - 01:00:05:20]\nAna Vell\n {}\n\n[01:00:42:03 - 01:00:47:00]\nTom Rusk\n {}",
        "01:00:01:00\tAna Vell: {}\n01:00:42:02\tTom Rusk: {}",
        '"Speaker Name","Start Time","End Time","Text"\n\n'
        '"Ana Vell","00;00;01;02","00;00;05;20","{}"\n\n"Tom Rusk","00;00;42;03","","{}"',
        "Episode 4;;\nTime;Speaker;Text\n0:01;Ana Vell;{}\n0:42;Tom Rusk;{}",
        "start,speaker,text\n1.0,Ana Vell,{}\n42.0,Tom Rusk,{}",
        "Ana Vell: [00:00:01] {}\n\nTom Rusk: [00:00:42] {}",
    ],
    ids=range(7),
)
def test_each_export_gives_its_turns_at_their_times(text):
    assert read(text.format(TALL, OLD)) == [(1, "Ana Vell", TALL), (42, "Tom Rusk", OLD)]


@pytest.mark.parametrize(
    "text",
    [
        "[00:00:01] Ana Vell: {} [00:00:30] {} [00:00:40]\n\n[00:00:50] Tom Rusk: Yes.",
        "Ana Vell: [00:00:01] {} [00:00:30] {}\n\nTom Rusk: [00:00:50] Yes.",
        "Ana Vell (00:01):\n{}\n\n(00:30)\n{}\n\nTom Rusk (00:50):\nYes.",
    ],
)
def test_a_time_inside_a_turn_is_a_time(text):
    said = [(1, "Ana Vell", TALL), (30, "Ana Vell", OLD), (50, "Tom Rusk", "Yes.")]
    assert read(text.format(TALL, OLD)) == said


def test_a_verse_is_no_time():
    assert (
        read("[0:01] It is in John (3:16) too.\n[0:09] Yes.")[0][2] == "It is in John (3:16) too."
    )


def test_meets_notices_are_not_said():
    text = (
        "Weirs - Transcript\nAttendees\nAna Vell, Tom Rusk\nTranscript\n"
        "This editable transcript was computer generated and might contain errors.\n"
        f"Ana Vell: {TALL}\n00:05:00\nTom Rusk: {OLD}\nMeeting ended after 00:06:10"
    )
    assert read(text) == [(0, "Ana Vell", TALL), (300, "Tom Rusk", OLD)]


WORDS = [(1 + n / 4, 0, word) for n, word in enumerate(TALL.split())]
WORDS += [(42 + n / 4, 1, word) for n, word in enumerate(OLD.split())]


def deepgram():
    words = [
        {
            "word": word.lower(),
            "punctuated_word": word,
            "start": at,
            "end": at + 0.2,
            "speaker": who,
        }
        for at, who, word in WORDS
    ]
    return {"metadata": {}, "results": {"channels": [{"alternatives": [{"words": words}]}]}}


def assemblyai():
    words = [
        {"text": word, "start": int(at * 1000), "end": int(at * 1000) + 200, "speaker": "AB"[who]}
        for at, who, word in WORDS
    ]
    return {"text": f"{TALL} {OLD}", "words": words}


def amazon():
    items = []
    for at, _, word in WORDS:
        times = {"start_time": str(at), "end_time": str(at + 0.2)}
        items.append({"alternatives": [{"content": word.removesuffix(".")}], **times})
        items += [{"type": "punctuation", "alternatives": [{"content": "."}]}] * word.endswith(".")
    turns = [{"start_time": at, "speaker_label": f"spk_{n}"} for n, at in enumerate(("1", "42"))]
    return {"results": {"items": items, "speaker_labels": {"segments": turns}}}


@pytest.mark.parametrize(
    ("made", "one", "other"),
    [
        (deepgram, "Speaker 0", "Speaker 1"),
        (assemblyai, "Speaker A", "Speaker B"),
        (amazon, "spk_0", "spk_1"),
    ],
)
def test_a_transcribers_words_make_sentences(made, one, other):
    assert read(json.dumps(made())) == [(1, one, TALL), (42, other, OLD)]


def test_tokens_make_words_and_figures():
    tokens = " The| we|ir| is| 1|,|250|.|5| metres| long|.".split("|")
    segments = [{"start": n, "end": n + 1, "text": text} for n, text in enumerate(tokens)]
    for data in (json.dumps({"segments": segments}), srt(*(s.values() for s in segments))):
        assert read(data) == [(0, None, TALL)]


def test_a_line_that_lights_each_word_is_said_once_each_time():
    words = OLD.split()
    lit = [" ".join([*words[:n], f"<u>{words[n]}</u>", *words[n + 1 :]]) for n in range(4)]
    shown = [f"[SPEAKER_00]: {text}" for each in lit * 2 for text in (each, OLD)]
    said = read(srt(*((n, n + 1, text) for n, text in enumerate(shown))))
    assert said == [(0, "SPEAKER_00", OLD), (8, "SPEAKER_00", OLD)]


def test_a_line_that_grows_by_a_word_is_said_once():
    steps = [(n, n + 1, " ".join(OLD.split()[: n + 1])) for n in range(4)]
    assert read(srt(*steps)) == [(0, None, OLD)]


@pytest.mark.parametrize("times", [(5, 7210), (7205, 10), (7205, 7210), (5, 72_010)])
def test_a_mistyped_time_is_named_and_lengthens_nothing(times):
    transcript = read_captions(srt((0, 5, "Hello."), (*times, TALL), (10, 15, OLD)))
    assert (transcript.duration, transcript.text) == (15, f"Hello. {TALL} {OLD}")
    assert TALL in transcript.warnings[0] and not transcript.unread


def test_a_mistyped_first_or_last_cue_lengthens_nothing():
    assert read_captions(srt((3601, 3602, TALL), (3, 4, OLD), (5, 6, OLD))).duration == 6
    assert read_captions(srt((0, 5, OLD), (5, 7210, TALL))).duration < 15


def test_a_line_that_is_said_again_in_italics_is_no_highlight():
    assert read_captions(srt((0, 1, "No."), (1, 2, "<i>No.</i>"))).text == "No. No."


def test_a_timeline_that_starts_at_one_hour_is_moved_but_a_videos_own_captions_are_not():
    text = srt((3601, 3605, TALL), (3610, 3615, OLD))
    assert "1:00:00" in read_captions(text).warnings[0]
    assert (read(text)[0][0], read(text, fetched=True)[0][0]) == (1, 3601)


@pytest.mark.parametrize("others", ["", "ANA: "])
def test_an_abbreviation_before_a_colon_is_words(others):
    lines = [others + OLD, "GDP: up 3% last year.", *[others + TALL] * 4]
    said = read(srt(*((n, n + 1, text) for n, text in enumerate(lines))))
    assert said[1][2] == lines[1] and {name for _, name, _ in said} == {others[:3] or None}


@pytest.mark.parametrize(
    "text",
    [
        "Date,Amount (€),Ref.\n2024-01-02,12.50,A1\n2024-01-03,7.00,B2",
        "2024-01-02,Rent,12.50\n2024-01-03,Water,7.00",
        "Town, Year, Pupils\nArdle, 2020, 400\nNorrick, 2024, 930",
        "Rolls\nTown;Pupils\nArdle;400\nNorrick;930\nVell;12",
        "[InternetShortcut]\r\nURL=https://videos.example/12",
        "[{000214A0-0000}]\nProp3=19,11\n[InternetShortcut]\nURL=https://videos.example/12",
    ],
)
def test_a_table_or_a_shortcut_is_refused(text):
    with pytest.raises(BadInput, match=r"is a (table|shortcut)"):
        read_captions(text)


@pytest.mark.parametrize(
    "text",
    [
        "Well, yes\nNo, never\nOh, fine",
        "In May, 1961, it opened.\nBy June, 1962, it leaked.",
        "1,250,000 people live here.\n2,100,000 people left.",
    ],
)
def test_speech_with_commas_is_no_table(text):
    assert read_captions(text).text.split() == text.split()
