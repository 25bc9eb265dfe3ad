"""Pictures and clips with words burnt into them, made on the spot."""

import textwrap
from functools import cache
from typing import NamedTuple

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.support.samples.media import _encoded, _sound_frames

WIDE, UPRIGHT = (1280, 720), (720, 1280)
BACKGROUNDS = ("plain", "light", "drifting", "busy", "boxed")


class Caption(NamedTuple):
    text: str
    start: float = 0
    end: float = 1e9
    y: float = 0.5
    """The height of its middle, as a share of the frame's."""
    size: int = 44
    font: str = "VeraBd.ttf"
    scroll: int = 0
    """Pixels a second, for a ticker."""


@cache
def _font(name, size):
    """Bitstream Vera and a few others come with reportlab; the rest must be the system's."""
    from importlib.resources import files

    own = files("reportlab") / "fonts" / name
    return ImageFont.truetype(str(own) if own.is_file() else name, size)


@cache
def _scenery(size, coarse, seed):
    width, height = size
    noise = np.random.default_rng(seed).integers(0, 256, (height // coarse, width // coarse, 3))
    return cv2.resize(noise.astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)


def picture(captions, size=WIDE, background="plain", time=0.0):
    """A moving background also cuts to another every seven seconds."""
    if background in ("plain", "light"):
        image = Image.new("RGB", size, (25, 50, 110) if background == "plain" else (245, 240, 225))
    else:
        scenery = _scenery(size, 14 if background == "busy" else 90, int(time // 7))
        image = Image.fromarray(np.roll(scenery, round(time * 40), axis=1))
    draw = ImageDraw.Draw(image)
    for each in (each for each in captions if each.start <= time < each.end):
        font, (width, height) = _font(each.font, each.size), size
        across = int(0.85 * width * len(each.text) / font.getlength(each.text.replace("\n", " ")))
        text = each.text if each.scroll or "\n" in each.text else textwrap.fill(each.text, across)
        at = (width / 2 - each.scroll * time, height * each.y)
        style = {"font": font, "anchor": "mm", "align": "center", "spacing": each.size // 4}
        if background == "boxed":
            left, top, right, bottom = draw.multiline_textbbox(at, text, **style)
            draw.rectangle((left - 12, top - 12, right + 12, bottom + 12), "black")
        outline = max(2, each.size // 16) if background in ("drifting", "busy") else 0
        ink = {"light": "black", "drifting": "yellow"}.get(background, "white")
        draw.multiline_text(at, text, ink, stroke_width=outline, stroke_fill="black", **style)
    return image


def write_clip(path, seconds, captions, size=WIDE, background="plain", *, fps=5, sound=None):
    with av.open(str(path), "w") as media:
        stream = media.add_stream("libx264", rate=fps, options={"preset": "veryfast", "crf": "26"})
        stream.width, stream.height = size
        track = sound is not None and media.add_stream("aac", rate=48000, layout="mono")
        images = (picture(captions, size, background, n / fps) for n in range(int(seconds * fps)))
        packets = _encoded(stream, map(av.VideoFrame.from_image, images))
        packets += _encoded(track, _sound_frames(sound, 0)) if track else []
        media.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path
