"""Speech recognition with faster-whisper."""

import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from claimline.errors import BadInput
from claimline.inputs.media import _sound
from claimline.inputs.media._whisper_files import whisper_folder
from claimline.inputs.media.words import Word, segments_of
from claimline.language import name_of
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget

# 60 dB below full scale.
_SILENCE = 0.001
_MAX_THREADS = 4
_DECODING = {
    "word_timestamps": True,
    # Whisper invents words for silence and music, so it is given only what sounds like speech.
    "vad_filter": True,
    # With its own last words as a prompt, one mistake can repeat for minutes.
    "condition_on_previous_text": False,
    # One second try at a garbled window. The default five make bad sound ten times as slow.
    "temperature": (0.0, 0.4),
    "best_of": 2,
    "language_detection_segments": 3,
}


class Listener:
    def __init__(self, model_dir: Path) -> None:
        self._model_dir = model_dir
        self._model: Any = None
        self._loading = threading.Lock()

    def transcribe(
        self, path: Path, budget: Budget, reached: Callable[[float], None], given: str | None = None
    ) -> Transcript:
        """Turn a file's speech into a transcript.

        `reached` is told each time up to which the file has been heard.
        """
        words: list[Word] = []
        language, audible = given, False
        if given and given not in self._loaded().supported_languages:
            raise BadInput(f"Speech in {name_of(given)} cannot be transcribed. Give its captions.")
        for start, samples in _sound.stretches(path):
            budget.timeout()
            if np.abs(samples).max() > _SILENCE:
                audible = True
                heard, info = self._loaded().transcribe(samples, language=language, **_DECODING)
                for word in _words(heard, samples, start):
                    budget.timeout()
                    words.append(word)
                    reached(word.end)
                # A stretch of music has a "language" too, which must not be held against the rest.
                language = info.language if words else given
            reached(start + len(samples) / _sound.RATE)
        if not audible:
            raise BadInput(f"{path} is silent.", code="silent_media")
        if not (segments := tuple(segments_of(words))):
            raise BadInput(f"{path} has sound, but no speech was heard in it.", code="no_speech")
        return Transcript(segments=segments, timing="speech", language=language, automatic=True)

    def _loaded(self) -> Any:
        with self._loading:
            if self._model is None:
                from faster_whisper import WhisperModel

                self._model = WhisperModel(
                    str(whisper_folder(self._model_dir)),
                    device="cpu",
                    compute_type="int8",
                    cpu_threads=min(_MAX_THREADS, _cores()),
                )
            return self._model


def _words(heard: Any, samples: _sound.Samples, offset: float) -> Iterator[Word]:
    for segment in heard:
        for word in segment.words:
            # Whisper counts a pause as part of the word beside it.
            start, end = _sound.sounding(samples, float(word.start), float(word.end))
            yield Word(offset + start, offset + end, word.word, float(word.probability))


def _cores() -> int:
    # A container may be allowed fewer cores than its machine has.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
