"""Opens a picture that nobody vouches for, the right way up."""

import io
import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from claimline.documents.blocks import Unreadable
from claimline.documents.pictures import picture_type

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_MAX_MEGAPIXELS = 60
_TOO_LARGE = f"is over the limit of {_MAX_MEGAPIXELS} million pixels."


class Picture(NamedTuple):
    pixels: NDArray[np.uint8]
    """Rows of blue, green and red."""
    has_more: bool
    """It is only the first frame or page."""


def decoded(data: bytes) -> Picture:
    """Decode a picture's bytes, turned upright, or raise `Unreadable`."""
    if picture_type(data) == "image/heic":
        raise Unreadable("is a HEIC picture. Save it as JPEG or PNG.", code="not_media")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > _MAX_MEGAPIXELS * 10**6:
                raise Unreadable(_TOO_LARGE, code="too_large")
            # A phone's JPEG holds a second picture, which is only its depth or its glow.
            has_more = image.format != "MPO" and getattr(image, "is_animated", False)
            flat = _flattened(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_LARGE, code="too_large") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Unreadable("is corrupt: it cannot be decoded.", code="corrupt_media") from None
    return Picture(np.ascontiguousarray(np.asarray(flat)[..., ::-1]), has_more)


def _flattened(image: Image.Image) -> Image.Image:
    """Convert an image to plain 8-bit RGB. What is clear becomes grey, on which any ink shows."""
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    ground = Image.new("RGBA", image.size, "grey")
    return Image.alpha_composite(ground, image.convert("RGBA")).convert("RGB")
