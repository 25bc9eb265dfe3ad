"""The media port on this machine's processor: PyAV, faster-whisper, PySceneDetect and RapidOCR."""

from collections.abc import Callable, Sequence
from pathlib import Path

from claimline.documents.pictures import picture_type
from claimline.errors import BadInput
from claimline.inputs.media import HEAD_BYTES, _file
from claimline.inputs.media._speech import Listener
from claimline.method.constants import PICTURE_SECONDS
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget
from claimline.ports.media import MediaInfo, Seen
from claimline.system.files import read_head


class LocalMediaLab:
    def __init__(self, model_dir: Path) -> None:
        self._listener = Listener(model_dir)

    def probe(self, path: Path) -> MediaInfo:
        if kind := _picture_type(path):
            return MediaInfo(
                duration=PICTURE_SECONDS, has_audio=False, has_picture=True, mime_type=kind
            )
        return _file.probe(path)

    def transcribe(
        self,
        path: Path,
        budget: Budget,
        progress: Callable[[float], None] | None = None,
        language: str | None = None,
    ) -> Transcript:
        if _picture_type(path):
            raise BadInput(f"{path} is a picture, and has no sound.", code="no_audio")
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

    def look(
        self, path: Path, budget: Budget, progress: Callable[[float], None] | None = None
    ) -> Seen:
        from claimline.inputs.media import _picture, _still

        if _picture_type(path):
            return _still.look(path)
        return _picture.look(path, self.probe(path).duration, budget, progress or (lambda _: None))

    def frames(self, path: Path, times: Sequence[float]) -> list[bytes]:
        from claimline.inputs.media import _picture, _still

        if _picture_type(path):
            return [_picture.jpeg(_still.opened(path).pixels)] * len(times)
        return _picture.frames(path, times)


def _picture_type(path: Path) -> str | None:
    return picture_type(read_head(path, HEAD_BYTES))
