"""What can be checked, and which of them a user has given. Reaches no network.

On the user's own machine, `classify` takes a link, an address or a path. A server calls
`classify_url` or `read_transcript`, neither of which can be made to open one of its files.
Either way the caller then matches on the four kinds of `Input`.
"""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from claimline.errors import BadInput
from claimline.inputs.captions import read_captions, size_limit
from claimline.inputs.links import YouTubeLink, is_youtube, parse_link
from claimline.inputs.media import HEAD_BYTES, is_media, is_media_file
from claimline.language.text import normalise
from claimline.method.ids import sha256
from claimline.method.report.transcript import Transcript
from claimline.method.text import shorten
from claimline.system.files import read_bytes, read_head

MAX_TITLE_CHARS = 200


@dataclass(frozen=True)
class Captions:
    transcript: Transcript
    sha256: str
    title: str = ""


@dataclass(frozen=True)
class MediaFile:
    path: Path
    title: str

    @cached_property
    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class MediaAddress:
    url: str

    @property
    def file_name(self) -> str:
        return clean_title(unquote(PurePosixPath(urlsplit(self.url).path).name))

    @property
    def shareable_url(self) -> str | None:
        """Return the address, or None if it has a query, which often holds a signature that a
        report must not give away.
        """
        return None if urlsplit(self.url).query else self.url


Input = YouTubeLink | MediaAddress | MediaFile | Captions


def classify(given: str | os.PathLike[str]) -> Input:
    """Work out which kind of input a link or path is.

    A file is known by its content, not its name. A `Path` is never taken for a link.
    """
    if isinstance(given, str):
        if not given.strip():
            raise BadInput("The input is empty: give a link or a file.")
        if is_youtube(given):
            return parse_link(given)
        if re.match(r"\s*https?://", given, re.IGNORECASE):
            return MediaAddress(given.strip())
    return classify_file(Path(given))


def classify_file(path: Path) -> MediaFile | Captions:
    # A file name need not be valid Unicode; a report must be.
    title = path.stem.encode(errors="replace").decode()
    if is_media_file(path):
        return MediaFile(path, title)
    data = read_bytes(path, size_limit(read_head(path, 8)))
    return Captions(read_captions(data, str(path)), sha256(data), title)


def classify_text(text: str | bytes) -> Captions:
    """Read words that are in memory as a file that held them would be. They never name a file."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    if is_media(data[:HEAD_BYTES]):
        raise BadInput("That is sound or video, not text. Give it as a file.")
    return Captions(read_captions(data, "The text"), sha256(data))


def classify_url(url: str) -> YouTubeLink | MediaAddress:
    """Classify an address from a stranger's request, accepting only YouTube or https with no
    password.
    """
    # Apps share a link with words around it.
    if link := next(filter(is_youtube, (word.strip("()[]«»,") for word in url.split())), None):
        return parse_link(link)
    try:
        address = urlsplit(url.strip())
        if address.scheme == "https" and address.hostname and "@" not in address.netloc:
            return MediaAddress(url.strip())
    except ValueError:
        pass
    raise BadInput(
        "Give a YouTube link, or the https address of an audio or video file.", code="invalid_url"
    )


def read_transcript(text: str | bytes, title: str = "") -> Captions:
    """Parse uploaded captions or a draft. Its hash is of the words and times, not of the file."""
    transcript = read_captions(text, "The transcript")
    known_by = sha256(transcript.model_dump_json(exclude={"messages"}))
    return Captions(transcript, known_by, clean_title(title))


def clean_title(title: str) -> str:
    return shorten(normalise(title), MAX_TITLE_CHARS)
