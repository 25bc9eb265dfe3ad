"""The observed layer of a media file: its words, its scenes, its screen and some frames."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from claimline.errors import BadInput
from claimline.method.ids import sha256
from claimline.method.messages import message, table
from claimline.method.report.report import Frame, Report, Video
from claimline.pipeline.first_pass.content import VideoContent
from claimline.pipeline.first_pass.screen import unspoken
from claimline.ports.budget import Budget
from claimline.ports.engine import Media
from claimline.ports.media import MediaLab
from claimline.ports.storage import Blobs, read_blob

_MAX_FRAMES_OF_A_KIND = 40
# The first frames of a scene are often still the fade into it.
_INTO_THE_SCENE = 0.5
_NO_TEXT = message("no_text", "The picture shows no sentence that could be read.")
_NO_WORDS = table("no_words", {
    "no_audio": "No speech was heard: the file has no sound track.",
    "silent_media": "No speech was heard: the file is silent.",
    "no_speech": "No speech was heard, though the file has sound.",
})  # fmt: skip


def from_media(
    path: Path,
    video: Video,
    lab: MediaLab,
    budget: Budget,
    *,
    can_watch: bool,
    progress: Callable[[str, float], None] = lambda *_: None,
) -> VideoContent:
    """Gather a media file's transcript and scenes.

    Raises `BadInput` for a corrupt or truncated file, and for one with nothing to check.
    """
    info = lab.probe(path)
    transcript, no_words = None, None
    given = video.language if video.language_given else None
    try:
        if not info.is_a_still:
            transcript = lab.transcribe(path, budget, partial(progress, "Listening"), given)
    except BadInput as error:
        # A film without speech can still make claims on screen.
        if not (error.code in _NO_WORDS and info.has_picture):
            raise
        no_words = error
    seen = lab.look(path, budget, partial(progress, "Reading the screen"))
    if info.is_a_still and not seen.screen:
        raise BadInput(_NO_TEXT, code="no_text")
    if no_words and not (seen.screen or can_watch):
        raise BadInput(f"{no_words} No sentence was read on its screen.", code=no_words.code)
    language = transcript.language if transcript else given
    return VideoContent(
        video=video.but(
            duration=info.duration,
            duration_source="media",
            still=info.is_a_still,
            language=language,
        ),
        transcript=transcript and transcript.between(0, info.duration),
        media=None if info.is_a_still else Media(path=path, mime_type=info.mime_type),
        scenes=seen.scenes,
        screen=seen.screen and tuple(unspoken(seen.screen, transcript)),
        unread=seen.unread,
        notes=(_NO_WORDS[no_words.code], *seen.unread) if no_words else seen.unread,
    )


def with_frames(draft: Report, path: Path, lab: MediaLab, blobs: Blobs) -> Report:
    """Take frames at scene changes and claims, store them as blobs, and list them in
    the outline.
    """
    scenes = [min(s.start + _INTO_THE_SCENE, (s.start + s.end) / 2) for s in draft.observed.scenes]
    spoken = [each.start for each in draft.passages if each.checkable and not each.on_screen]
    shown = [each.on_screen.time for each in draft.passages if each.on_screen]
    wanted = [Frame(time=time, reason="scene", sha256="") for time in _spread(scenes)]
    wanted += [Frame(time=time, reason="claim", sha256="") for time in {*_spread(spoken), *shown}]
    wanted.sort(key=lambda frame: frame.time)
    frames = []
    # An audio file gives no pictures at all.
    for frame, jpeg in zip(wanted, lab.frames(path, [f.time for f in wanted]), strict=False):
        frames.append(frame.but(sha256=sha256(jpeg)))
        blobs.write(frame_key(sha256(jpeg)), [jpeg])
    named = {frame.time: frame.sha256 for frame in frames}
    passages = tuple(
        each.but(on_screen=stay.but(frame=named.get(stay.time)))
        if (stay := each.on_screen)
        else each
        for each in draft.passages
    )
    return draft.but(passages=passages, observed=draft.observed.but(frames=tuple(frames)))


def frame_key(frame_sha256: str) -> str:
    return f"frames/{frame_sha256}.jpg"


def frames_in(blobs: Blobs) -> Callable[[str], bytes | None]:
    """Return a function that loads a frame's JPEG by its SHA-256."""
    return lambda name: read_blob(blobs, frame_key(name))


def _spread(times: list[float]) -> list[float]:
    step = max(1.0, len(times) / _MAX_FRAMES_OF_A_KIND)
    return [round(times[int(n * step)], 2) for n in range(min(len(times), _MAX_FRAMES_OF_A_KIND))]
