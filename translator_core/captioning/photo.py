"""Reads the bytes of a photo, in memory, or says what is wrong with them."""

import io
import struct
import warnings
from typing import Literal

from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from translator_core.errors import TandemError

MAX_BYTES = 20_000_000  # the most that Telegram hands to a bot
MAX_PIXELS = 64_000_000
MAX_SIDE = 30_000
LIMITS = {"megabytes": MAX_BYTES // 10**6, "megapixels": MAX_PIXELS // 10**6, "side": MAX_SIDE}
KEPT_SIDE = 448  # enough for the encoder and for the attention picture
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
FORMATS = [
    kind.format
    for kind in (JpegImagePlugin.JpegImageFile, PngImagePlugin.PngImageFile, WebPImagePlugin.WebPImageFile)
]

Fault = Literal["bytes", "pixels", "format", "damaged"]
FAULTS: dict[Fault, str] = {
    "bytes": "The file is larger than {megabytes} MB.",
    "pixels": "The picture is larger than {megapixels} megapixels, or than {side} pixels on a side.",
    "format": "The file is not a JPEG, PNG or WebP picture.",
    "damaged": "The picture is damaged, and cannot be read.",
}

warnings.simplefilter("error", Image.DecompressionBombWarning)  # a refusal says it better


class PhotoError(TandemError, ValueError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(FAULTS[fault].format_map(LIMITS))
        self.fault = fault


def read_photo(data: bytes) -> Image.Image:
    """The picture as a viewer shows it: upright, in RGB, and no larger than is needed."""
    if len(data) > MAX_BYTES:
        raise PhotoError("bytes")
    try:
        picture = Image.open(io.BytesIO(data), formats=FORMATS)
        if picture.width * picture.height > MAX_PIXELS or max(picture.size) > MAX_SIDE:
            raise PhotoError("pixels")
        picture.draft(None, (KEPT_SIDE, KEPT_SIDE))  # JPEG decodes faster at a fraction of its size
        return _upright(_opaque(picture), picture.getexif().get(ExifTags.Base.Orientation))
    except PhotoError:
        raise
    except Image.UnidentifiedImageError as error:
        raise PhotoError("format") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise PhotoError("pixels") from error
    except (OSError, ValueError, SyntaxError, struct.error) as error:
        raise PhotoError("damaged") from error


def _upright(picture: Image.Image, orientation: object) -> Image.Image:
    picture.info = {}  # Pillow would rewrite the other tags, and fail on a faulty one
    picture.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(picture)


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode == "I;16":  # converting would clip it, not scale it
        picture = picture.point(lambda level: level / 257).convert("L")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    picture = picture if picture.mode == mode else picture.convert(mode)
    picture = picture.reduce(max(1, min(picture.size) // KEPT_SIDE))
    if mode == "RGBA":
        return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    return picture
