"""A picture as an input: a video of one frame and no sound."""

from pathlib import Path

from claimline.documents.blocks import Unreadable
from claimline.documents.pictures import ocr
from claimline.documents.pictures.decoding import Picture, decoded
from claimline.documents.pictures.layout import paragraphs
from claimline.errors import BadInput
from claimline.inputs.media._captions import sentences_shown
from claimline.method.constants import MAX_PICTURE_BYTES, PICTURE_SECONDS
from claimline.method.messages import message
from claimline.method.report.screen import ScreenText, Stay
from claimline.ports.media import Seen
from claimline.system.files import read_bytes

_ONLY_THE_FIRST = message(
    "unread.frames", "The picture has several frames or pages, and only the first was read."
)


def opened(path: Path) -> Picture:
    try:
        return decoded(read_bytes(path, MAX_PICTURE_BYTES))
    except Unreadable as error:
        raise BadInput(f"{path} {error}", code=error.code) from None


def look(path: Path) -> Seen:
    picture = opened(path)
    stay = Stay(start=0, end=PICTURE_SECONDS, time=0)
    texts = (
        ScreenText(text=each.text, stay=stay, doubtful=each.doubtful)
        for each in paragraphs(ocr.read_page(picture.pixels))
    )
    return Seen(screen=sentences_shown(texts), unread=(_ONLY_THE_FIRST,) * picture.has_more)
