"""The media port on this machine's processor: PyAV, faster-whisper and PySceneDetect."""

from collections.abc import Callable, Sequence
from pathlib import Path

from claimline.inputs.media import _file
from claimline.inputs.media._speech import Listener
from claimline.method.report.report import Scene
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget
from claimline.ports.media import MediaInfo


class LocalMediaLab:
    def __init__(self, model_dir: Path) -> None:
        self._listener = Listener(model_dir)

    def probe(self, path: Path) -> MediaInfo:
        return _file.probe(path)

    def transcribe(
        self,
        path: Path,
        budget: Budget,
        progress: Callable[[float], None] | None = None,
        language: str | None = None,
    ) -> Transcript:
        duration = self.probe(path).duration
        report = progress or (lambda _: None)
        transcript = self._listener.transcribe(
            path, budget, lambda time: report(min(1, time / duration)), language
        )
        report(1)
        # Whisper can put the last word's end a little past the end of the file.
        inside = (
            segment.but(start=min(segment.start, duration), end=min(segment.end, duration))
            for segment in transcript.segments
        )
        return transcript.but(segments=tuple(inside))

    def scenes(self, path: Path, budget: Budget) -> tuple[Scene, ...]:
        from claimline.inputs.media import _picture

        return _picture.scenes(path, self.probe(path).duration, budget)

    def frames(self, path: Path, times: Sequence[float]) -> list[bytes]:
        from claimline.inputs.media import _picture

        return _picture.frames(path, times)
