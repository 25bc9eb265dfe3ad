import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import BadInput
from claimline.inputs.captions import read_captions
from claimline.method.constants import MAX_CAPTION_BYTES
from tests.support.public_data import DATA, files, needs_data
from tests.support.samples.captions import EXPECTED, FORMATS, SRT


def read(data):
    return [(s.start, s.end, s.text) for s in read_captions(data).segments]


def vtt(*cues):
    return "WEBVTT\n\n" + "\n\n".join(
        f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}" for start, end, text in cues
    )


def refusal(data):
    with pytest.raises(BadInput, match=r"^talk ") as caught:
        read_captions(data, "talk")
    return caught.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_however_it_was_saved(name, encoding):
    text = FORMATS[name].replace("\n", "\r\n")
    assert read(text.encode(encoding) if "→" not in text else text) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "[00:03] the lake fell\n[01:05] two metres",
        "(0:03) the lake fell (1:05) two metres",
        "0:03 the lake fell\n1:05 - two metres",
        "0:03\nthe lake\nfell\n1:05\ntwo metres",
        "0:03the lake fell\n1:05two metres",
        "0:03\tthe lake fell\n\n0:01:05\ttwo metres",
        "0:03\n3 seconds\nthe lake fell\n1:05\n1 minute, 5 seconds\ntwo metres",
        "Chapter 1: Start\n0:033 secondsthe lake fell\nChapter 2: Depth\n"
        "1:051 minute, 5 secondstwo metres",
        "0:033 secondesthe lake fell\n1:051 minute et 5 secondestwo metres",
        "Transcript\nSearch in video\n0:03\nthe lake fell\n1:05\ntwo metres\n\n"
        "English (auto-generated)\n",
    ],
)
def test_text_pasted_from_the_transcript_panel_keeps_its_times(text):
    first, second = read(text)
    assert first == (3, 65, "the lake fell")
    assert (second[0], second[2]) == (65, "two metres")


def test_speech_that_looks_like_the_panels_labels_is_kept():
    said = "0:01\nit waits\n0:05\n5 seconds later\n0:09\n10:30 was the time\n0:12\nit ends"
    assert read_captions(said).text == "it waits 5 seconds later 10:30 was the time it ends"
    assert read_captions("0:011 secondso we left\n0:022 seconds20 men").text == "so we left 20 men"


def test_rolling_captions_give_the_words_once_and_keep_a_real_repeat():
    rolling = vtt(
        (1, 3, "the lake fell"),
        (3, 3.01, "the lake fell"),
        (3.01, 5, "the lake fell\ntwo metres"),
        (20, 22, "the lake fell"),
    )
    assert read(rolling) == [
        (1, 3, "the lake fell"),
        (3.01, 5, "two metres"),
        (20, 22, "the lake fell"),
    ]


def test_a_line_said_twice_running_is_kept_twice():
    assert (
        read_captions(vtt((1, 2, "No."), (2, 3, "No."), (3, 4, "Never."))).text == "No. No. Never."
    )


@given(st.lists(st.sampled_from(["yes", "no way", "2016"]), min_size=2, max_size=12), st.booleans())
def test_any_speech_survives_being_rolled(lines, flashes):
    cues = []
    for at, (above, line) in enumerate(zip([" ", *lines], lines, strict=False)):
        cues.append((at + 0.01, at + 1, f"{above}\n{line}"))
        if flashes:
            cues.append((at + 1, at + 1.01, f"{line}\n "))
    assert [text for *_, text in read(vtt(*cues))] == lines


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("if x < 3 and y > 2", "if x < 3 and y > 2"),
        ("a<b and c>d, p<0.05", "a<b and c>d, p<0.05"),
        ("R&D&copy at AT&T; &lt;i&gt; &amp; co", "R&D&copy at AT&T; <i> & co"),
        ('{\\an8}<font color="#fff"><I>it&#39;s</I></font><br>here', "it's here"),
        ("10<sup>6</sup> tonnes", "10^6 tonnes"),
        ("<ruby>湖<rt>みずうみ</rt></ruby>", "湖"),
        ("from A --> B", "from A --> B"),
        ("one\n\nafter a blank line", "one after a blank line"),
        ("NOTE this well", "NOTE this well"),
        ("\x1b[31mred\x1b[0m\x07 text", "red text"),
    ],
)
def test_markup_goes_and_speech_stays(written, said):
    assert read_captions(vtt((1, 2, written), (2, 3, "end"))).text == f"{said} end"


def test_cues_are_put_in_order_and_never_end_before_they_start():
    assert read(vtt((9, 8, "later"), (1, 2, "sooner"))) == [(1, 2, "sooner"), (9, 9, "later")]


@pytest.mark.parametrize(
    "text",
    [
        "The lake fell. We met at 10:30 to see it.\nNobody knew why.",
        "10:30 was when we met. The lake had fallen.",
        "[Music] The lake fell.",
        "<laughs> The lake fell.",
        "word " * 500,
    ],
)
def test_plain_text_keeps_every_word_and_says_that_its_times_are_estimated(text):
    transcript = read_captions(text)
    assert transcript.timing == "estimated"
    assert transcript.text.split() == text.split()
    assert all(0 < s.end - s.start < 20 for s in transcript.segments)


FIRST, SECOND = (text for *_, text in EXPECTED)


@pytest.mark.parametrize(
    ("data", "named", "kept"),
    [
        (SRT.replace("00:01:05,500", "00:01:xx"), "line 7", FIRST),
        (SRT.replace("00:01:05", "00:61:05"), "line 7", FIRST),
        (SRT.replace("00:00:03,000 --> 00:01:05,500\n", ""), "line 6", FIRST),
        (SRT.replace("00:00:01,000 --> 00:00:03,000\n", ""), "line 1", SECOND),
        (SRT.replace("00:00:01,000", "00:00:0l,000"), "line 2", SECOND),
        (SRT[: SRT.index("03,000 -->")], "line 6", FIRST),
        (vtt((1, 2, "whole")) + "\n\n00:0", "line 6", "whole"),
        (FORMATS["sbv"].replace("0:00:03.000,", "0:00:0x.000,"), "line 4", FIRST),
        ("[00:01] one\n[00:7x] two\n[00:09] three", "line 2", "one three"),
        ("\n" + FORMATS["ttml"].replace("2000ms", "soon"), "line 2 (dur='soon')", SECOND),
        (FORMATS["srv1"].replace('<text start="3"', '\n<text start="nan"'), "line 2", FIRST),
        (FORMATS["json3"].replace("3000", "null"), "event 3", FIRST),
        (FORMATS["whisper.cpp"].replace("65500.0", '"x"'), "segment 2", FIRST),
        (FORMATS["ass"].replace("0:01:05.50", "later"), "line 8", FIRST),
        (FORMATS["sami"].replace("1000", "1o00"), "line 2", SECOND),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_cue_is_skipped_and_named_and_never_read_as_words(data, named, kept):
    transcript = read_captions(data)
    [warning] = transcript.warnings
    assert named in warning
    assert transcript.text == kept


def numbered(count, broken):
    return "\n".join(
        f"{n + 1}\n00:{n // 60:02}:{'7x' if n in broken else f'{n % 60:02}'},000"
        f" --> 00:{n // 60:02}:{n % 60:02},900\nLine {n}.\n"
        for n in range(count)
    )


def test_one_broken_cue_of_two_hundred_leaves_the_others():
    transcript = read_captions(numbered(200, {77}))
    assert [s.text for s in transcript.segments] == [f"Line {n}." for n in range(200) if n != 77]
    assert transcript.warnings == (
        "A cue was skipped: the times on line 310 cannot be read "
        "('00:01:7x,000 --> 00:01:17,900').",
    )


def test_many_broken_cues_are_counted_and_a_file_of_little_else_is_refused():
    assert read_captions(numbered(60, range(25))).warnings[10:] == (
        "In all, 25 cues were skipped.",
    )
    assert "line 2 " in str(refusal(numbered(60, range(31))))


def test_a_clean_file_is_stored_as_it_was_before_speakers_and_warnings():
    assert not re.search("speaker|warnings", read_captions(SRT).model_dump_json())


def test_czech_saved_on_windows_keeps_its_letters():
    said = (
        "Přehrada byla otevřena v březnu. Řeka teče přes město a většina lidí věří, že hráz vydrží."
    )
    assert read(f"1\n00:00:01,000 --> 00:00:04,000\n{said}".encode("cp1250")) == [(1, 4, said)]


@pytest.mark.parametrize(
    ("attributes", "begins", "starts", "offset"),
    [
        ("", ["10:00:02.000", "11:00:05.000"], [2, 3605], "10:00:00"),
        ("", ["09:59:58.000", "10:00:05.000"], [0, 5], "10:00:00"),
        ("", ["00:00:00.000", "10:00:02.000", "10:00:05.000"], [0, 2, 5], "10:00:00"),
        ('ttp:timeBase="smpte"', ["01:00:02:00"], [2], "1:00:00"),
        ("", ["01:00:02.000"], [2], "1:00:00"),
        ("", ["01:20:02.000"], [4802], None),
    ],
)
def test_a_broadcast_time_code_is_taken_off_with_a_note(attributes, begins, starts, offset):
    cues = "".join(f'<p begin="{at}" dur="1s">Line {n}.</p>' for n, at in enumerate(begins))
    transcript = read_captions(f"<tt {attributes}><body>{cues}</body></tt>")
    assert [segment.start for segment in transcript.segments] == starts
    assert re.findall(r"[\d:]{7,}", " ".join(transcript.warnings)) == ([offset] if offset else [])


@pytest.mark.parametrize(
    ("document", "times"),
    [
        ('{"transcription":[{"offsets":{"from":1000,"to":4000},"text":" It opened."}]}', (1, 4)),
        ('{"chunks":[{"timestamp":[1,null],"text":" It opened."}],"speakers":[]}', (1, 1)),
        ('[{"start":1,"end":4,"text":"\\u001b[32mIt opened.\\u001b[0m"}]', (1, 4)),
        ('[{"timestamp":[1,4],"text":" It opened."}]', (1, 4)),
        (
            '{"text":"It opened.","words":[{"word":"It","start":1,"end":2},'
            '{"word":"opened.","start":2,"end":4}]}',
            (1, 4),
        ),
        ('{"text":" It opened."}', (0, 0.733)),
    ],
)
def test_each_whisper_programs_json_is_read(document, times):
    transcript = read_captions(document)
    assert transcript.text == "It opened."
    assert (transcript.segments[0].start, transcript.duration) == times


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (SRT.replace(" --> ", " "), "line 2"),
        ("WEBVTT\n\nwords with no time", "line 3"),
        (FORMATS["ttml"].replace('begin="1s"', 'begin="soon"'), "soon"),
        (FORMATS["ttml"][:-20], "line 1"),
        (FORMATS["json3"][:-9], "line 1"),
        ("<tt>" + "<div>" * 5000 + "</div>" * 5000 + "</tt>", "nested"),
        (FORMATS["json3"][20:], "does not begin"),
        ("// exported\n" + FORMATS["whisper.cpp"], "does not begin"),
        ("// exported\n" + FORMATS["transformers"], "does not begin"),
        (FORMATS["srv1"][5:], "does not begin"),
        ("[" * 100_000, "JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_named_and_never_read_as_plain_text(data, named):
    error = refusal(data)
    assert error.code == "damaged_captions"
    assert named in str(error)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b" \n", "empty_file"),
        (bytes(range(256)), "binary_file"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n<i></i>", "no_captions"),
        ("<transcript/>", "no_captions"),
        ('{"error": "quota"}', "not_captions"),
        ("[1, 2, 3]", "not_captions"),
        ("<!DOCTYPE html><p>Sign in", "not_captions"),
        ("<note>Buy milk</note>", "not_captions"),
        ('<?xml version="1.0"?><feed/>', "not_captions"),
        ('<!DOCTYPE tt [<!ENTITY a "aa">]><tt><p begin="1s">&a;</p></tt>', "not_captions"),
        ("[Script Info]\nTitle: x", "no_captions"),
        ("{1}{25}The lake fell.", "not_captions"),
        (b"PK\x03\x04 cut short", "damaged_document"),
        ("%PDF-1.7 text", "damaged_document"),
        ("1\n03:59:59,000 --> 04:00:01,000\nlate", "too_long"),
        ("word " * 50_000, "too_long"),
        ("a\n" * 2_000_000, "too_large"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_what_is_not_captions_says_what_it_is(data, code):
    assert refusal(data).code == code


@pytest.mark.parametrize(
    ("head", "unit", "times", "tail", "limit"),
    [
        ("WEBVTT\n\n", "0:1-->0:2\na\n", 100_001, "", "100,000 cues"),
        ("WEBVTT\n\n0:1-->0:2\n", "ab ", 400_000, "", "characters of speech"),
        ("WEBVTT\n\n0:1-->0:2\n", "ab " * 999 + "\n", 400, "", "characters of speech"),
        ("WEBVTT\n\n0:1-->0:2", " size:1", 400_000, "\na", "characters of speech"),
        ("WEBVTT\n\n0:1-->0:2\na", "&#9;", 600_001, "", "tags and values"),
        ("WEBVTT\n\n0:1-->0:2\n", "ab " * 999 + "\n", 2000, "", "speech and markup"),
        ("", "[0:01] " + "ab " * 999 + "\n", 2000, "", "speech and markup"),
        ('{"events":[', "{},", 300_001, "{}]}", "tags and values"),
        ("<timedtext>", "<a/>", 600_001, "</timedtext>", "tags and values"),
    ],
    ids=lambda value: str(value)[:12],
)
@pytest.mark.slow
def test_more_than_four_hours_could_hold_is_refused_by_name(head, unit, times, tail, limit):
    error = refusal(head + unit * times + tail)
    assert error.code == "too_large" and limit in str(error)


def test_a_heap_of_accents_is_dropped_and_real_ones_stay():
    heap = "\u0301\u0316" * 100
    assert read(f"[0:01] Vie\u0323\u0302t{heap} {'—' * 40}")[0][2] == f"Việt {'—' * 40}"


def test_the_size_limit_counts_bytes():
    assert refusal("é" * (MAX_CAPTION_BYTES // 2 + 1)).code == "too_large"


@given(st.sampled_from(sorted(FORMATS.values())), st.integers(0, 300), st.integers(0, 9), st.text())
def test_a_mangled_file_is_read_or_refused_but_never_crashes(text, at, length, inserted):
    try:
        segments = read_captions(text[:at] + inserted + text[at + length :]).segments
    except BadInput as error:
        assert str(error).startswith("The file ")
        assert inserted or (length and at < len(text))
    else:
        assert segments and all(0 <= s.start <= s.end and s.text for s in segments)


@pytest.mark.parametrize("path", files("captions/[fy]*/*") + files("descriptions/*.transcript.txt"))
def test_every_real_file_is_read_clean(path):
    if path.name == "no_captions.vtt":
        assert refusal(path.read_bytes()).code == "no_captions"
        return
    transcript = read_captions(path.read_bytes())
    assert transcript.timing == "captions"
    assert not re.search(r"[<\xa0]|&\w+;|&#|-->|align:|\d\d:\d\d[\].,]", transcript.text)
    assert transcript.automatic == (".auto" in path.name or path.name == "youtube_dl.vtt")


@pytest.mark.parametrize("path", files("captions/youtube/*.auto*.vtt"))
def test_real_rolling_captions_give_each_lower_line_once(path):
    cues = re.findall(r"position:0%\n.*\n(.*)", path.read_text())
    lower_lines = re.sub(r"<[^>]*>", "", " ".join(cues))
    assert read_captions(path.read_bytes()).text.split() == lower_lines.split()


@needs_data
def test_three_forms_of_one_real_video_agree():
    forms = [read_captions(path.read_bytes()) for path in DATA.glob("captions/*/fast-charging.*")]
    assert len(forms) == 3
    assert len({form.text for form in forms}) == 1


@needs_data
@pytest.mark.parametrize(
    ("name", "times", "language"),
    [
        ("dfxp.dfxp", [(137.4, 140.4), (3740.5, 3742.5)], None),
        ("ttml.ttml", [(137.4, 140.4), (3740.5, 3742.5)], "en"),
        ("ttml_with_fps_and_multiplier_given.ttml", [(15.015, 17.684)], None),
        ("ttml_with_multiple_divs.ttml", [(1.464, 2.423), (2.423, 5.432), (10.886, 10.928)], "en"),
        ("metadata_headers.vtt", [(0.5, 7), (7, 11.89)], "en"),
    ],
)
def test_real_files_give_their_times_and_language(name, times, language):
    transcript = read_captions((DATA / "captions" / "formats" / name).read_bytes())
    assert [(s.start, s.end) for s in transcript.segments] == times
    assert transcript.language == language
