"""The observed layer of a media file: its words, its scenes and some frames."""

from collections.abc import Callable
from pathlib import Path

from claimline.errors import BadInput
from claimline.method.ids import sha256
from claimline.method.report.report import Frame, Report, Video
from claimline.pipeline.first_pass.content import VideoContent
from claimline.ports.budget import Budget
from claimline.ports.engine import Media
from claimline.ports.media import MediaLab
from claimline.ports.storage import Blobs, read_blob

_MAX_FRAMES_OF_A_KIND = 40
# The first frames of a scene are often still the fade into it.
_INTO_THE_SCENE = 0.5
_NO_WORDS = ("no_audio", "silent_media", "no_speech")


def from_media(
    path: Path,
    video: Video,
    lab: MediaLab,
    budget: Budget,
    *,
    can_watch: bool,
    progress: Callable[[float], None] | None = None,
) -> VideoContent:
    """Raises `BadInput` for a corrupt or truncated file, and for one with nothing to check."""
    info = lab.probe(path)
    transcript, notes = None, []
    given = video.language if video.language_given else None
    try:
        transcript = lab.transcribe(path, budget, progress, given)
    except BadInput as error:
        # A film without speech can still make claims on screen.
        if not (error.code in _NO_WORDS and can_watch and info.has_picture):
            raise
        notes.append(f"No speech was heard: {error}".replace(str(path), "the file"))
    language = transcript.language if transcript else given
    return VideoContent(
        video=video.but(duration=info.duration, duration_source="media", language=language),
        transcript=transcript and transcript.between(0, info.duration),
        media=Media(path=path, mime_type=info.mime_type),
        scenes=lab.scenes(path, budget),
        notes=tuple(notes),
    )


def with_frames(outline: Report, path: Path, lab: MediaLab, blobs: Blobs) -> Report:
    """Frames at scene changes and claim times, kept in the blob store."""
    scenes = [
        min(s.start + _INTO_THE_SCENE, (s.start + s.end) / 2) for s in outline.observed.scenes
    ]
    claims = [passage.start for passage in outline.passages if passage.checkable]
    wanted = [Frame(time=time, reason="scene", sha256="") for time in _spread(scenes)]
    wanted += [Frame(time=time, reason="claim", sha256="") for time in _spread(claims)]
    wanted.sort(key=lambda frame: frame.time)
    frames = []
    # An audio file gives no pictures at all.
    for frame, jpeg in zip(wanted, lab.frames(path, [f.time for f in wanted]), strict=False):
        frames.append(frame.but(sha256=sha256(jpeg)))
        blobs.write(frame_key(sha256(jpeg)), [jpeg])
    return outline.but(observed=outline.observed.but(frames=tuple(frames)))


def frame_key(frame_sha256: str) -> str:
    return f"frames/{frame_sha256}.jpg"


def frames_in(blobs: Blobs) -> Callable[[str], bytes | None]:
    """Gives a frame's JPEG by its SHA-256."""
    return lambda name: read_blob(blobs, frame_key(name))


def _spread(times: list[float]) -> list[float]:
    step = max(1.0, len(times) / _MAX_FRAMES_OF_A_KIND)
    return [round(times[int(n * step)], 2) for n in range(min(len(times), _MAX_FRAMES_OF_A_KIND))]
