"""The JSON of Deepgram, AssemblyAI and Amazon Transcribe, which time each word."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from claimline.inputs.captions._words import as_sentences
from claimline.inputs.cues import MAX_NAME, Broken, Cue, Skipped, Track, stated_time
from claimline.inputs.markup import tidy
from claimline.method.messages import message

_ONLY_ASSEMBLYAI = {"audio_url", "audio_duration", "acoustic_model", "speech_model", "utterances"}
_LONGEST_WORD_SECONDS = 20


def read(document: Any, skipped: Skipped) -> Track | None:
    """Parse a transcription service's JSON, or return None for JSON of any other shape."""
    match document:
        case {"results": {"channels": list(channels)}}:
            return _deepgram(channels, skipped)
        case {"results": {"channel_labels": {"channels": list(channels)}} as results}:
            return _amazon([_listed(each, "items") for each in channels], results, skipped)
        case {"results": {"items": list(items)} as results}:
            return _amazon([items], results, skipped)
        case {"words": [_, *_] as words} if _in_milliseconds(document, words):
            cues = as_sentences(_words(words, skipped, per_second=1000))
            return Track(cues, _text(document, "language_code"), automatic=True)
        case {"utterances": [{"text": _}, *_] as turns}:
            cues = list(_words(turns, skipped, per_second=1000))
            return Track(cues, _text(document, "language_code"), automatic=True)
    return None


def _in_milliseconds(document: dict[str, Any], words: list[Any]) -> bool:
    """Return whether the words are timed in milliseconds.

    AssemblyAI's words look like those of others, who count in seconds.
    """
    times = [(w.get("start"), w.get("end")) for w in words[:50] if isinstance(w, dict)]
    whole = [end - start for start, end in times if type(start) is type(end) is int]
    if 2 * len(whole) <= len(times):
        return False
    return not _ONLY_ASSEMBLYAI.isdisjoint(document) or max(whole) > _LONGEST_WORD_SECONDS


def _deepgram(channels: list[Any], skipped: Skipped) -> Track:
    cues: list[Cue] = []
    for number, channel in enumerate(channels, 1):
        best = next(iter(_listed(channel, "alternatives")), None)
        said = as_sentences(_words(_listed(best, "words"), skipped))
        cues += (
            [cue._replace(speaker=f"Channel {number}") for cue in said] if channels[1:] else said
        )
    language = next((_text(channel, "detected_language") for channel in channels), None)
    return Track(cues, language, automatic=True)


def _words(words: list[Any], skipped: Skipped, per_second: int = 1) -> Iterator[Cue]:
    for number, word in enumerate(words, 1):
        with skipped:
            where = message("cue.word", "word {n}", n=number)
            text = _text(word, "punctuated_word") or _text(word, "text") or _text(word, "word")
            if text is None:
                raise Broken(message("cue.unreadable", "{where} cannot be read", where=where))
            start, end = (stated_time(word.get(at), where) / per_second for at in ("start", "end"))
            name = word.get("speaker")
            speaker = f"Speaker {name}" if isinstance(name, int) or len(str(name)) == 1 else name
            yield Cue(start, end, (tidy(text),), speaker=_name(speaker))


def _amazon(channels: list[list[Any]], results: dict[str, Any], skipped: Skipped) -> Track:
    # Older results name the speakers only in a list of turns.
    turns: list[tuple[float, str]] = []
    for turn in _listed(results.get("speaker_labels"), "segments"):
        with skipped:
            start = stated_time(_text(turn, "start_time"), "a speaker's turn")
            turns.append((start, _text(turn, "speaker_label") or ""))
    turns.sort()
    cues = [cue for items in channels for cue in as_sentences(_items(items, turns, skipped))]
    return Track(cues, _text(results, "language_code"), automatic=True)


def _items(items: list[Any], turns: list[tuple[float, str]], skipped: Skipped) -> list[Cue]:
    words: list[Cue] = []
    for number, item in enumerate(items, 1):
        with skipped:
            where = message("cue.item", "item {n}", n=number)
            if (text := _text(next(iter(_listed(item, "alternatives")), None), "content")) is None:
                raise Broken(message("cue.no_words", "{where} has no readable words", where=where))
            if item.get("type") == "punctuation":
                words[-1:] = [w._replace(lines=(w.lines[0] + tidy(text),)) for w in words[-1:]]
                continue
            start, end = (stated_time(item.get(at), where) for at in ("start_time", "end_time"))
            turn = bisect_right(turns, start, key=lambda each: each[0])
            name = item.get("speaker_label") or item.get("channel_label")
            speaker = _name(name or (turn and turns[turn - 1][1]))
            words.append(Cue(start, end, (tidy(text),), speaker=speaker))
    return words


def _listed(holder: Any, key: str) -> list[Any]:
    found = holder.get(key) if isinstance(holder, dict) else None
    return found if isinstance(found, list) else []


def _text(holder: Any, key: str) -> str | None:
    found = holder.get(key) if isinstance(holder, dict) else None
    return found if isinstance(found, str) else None


def _name(name: object) -> str | None:
    return tidy(name[:MAX_NAME]) or None if isinstance(name, str) else None
