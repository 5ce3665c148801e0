"""The attention picture of a caption: the photo once for each word, lit where the decoder looked."""

import io
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from translator_core.pictures.heatmap import dejavu

SHEET_WIDTH = 1280  # Telegram shows this much without shrinking
LONGEST_SHAPE = 2.0  # a narrower photo is stretched, or nothing would show
GAP = 12
LABEL_HEIGHT = 46
SHADE = 0.2  # the brightness where the decoder did not look
GLOW, GLOW_SHARE = (255, 240, 190), 0.2  # without it, light on a dark coat would not show
INK = (12, 30, 70)


def draw_overlay(photo: Image.Image, words: Sequence[str], attention: NDArray[np.float32]) -> bytes:
    """A PNG. `attention` is [words, rows, columns] over the whole photo, which also comes first, unshaded."""
    shape = min(max(photo.width / photo.height, 1 / LONGEST_SHAPE), LONGEST_SHAPE)
    across = max(2, round(math.sqrt((len(words) + 1) / shape)))
    width = (SHEET_WIDTH - GAP) // across - GAP
    plain = photo.resize((width, round(width / shape)), Image.Resampling.BICUBIC)
    shaded = plain.point(lambda level: level * SHADE)
    lit = Image.blend(plain, Image.new("RGB", plain.size, GLOW), GLOW_SHARE)
    tiles = [plain, *(Image.composite(lit, shaded, _light(grid, plain.size)) for grid in attention)]
    pitch = plain.height + LABEL_HEIGHT + GAP
    sheet = Image.new("RGB", (SHEET_WIDTH, math.ceil(len(tiles) / across) * pitch + GAP), "white")
    pen = ImageDraw.Draw(sheet)
    for index, (word, tile) in enumerate(zip(["", *words], tiles, strict=True)):
        left, top = GAP + index % across * (width + GAP), GAP + index // across * pitch
        sheet.paste(tile, (left, top))
        size = min(30, 1 + int(29 * width / max(dejavu(30).getlength(word), 1)))
        pen.text((left + width / 2, top + tile.height + LABEL_HEIGHT / 2), word, INK, dejavu(size), "mm")
    sheet.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def _light(grid: NDArray[np.float32], size: tuple[int, int]) -> Image.Image:
    """Smooth, and full at the peak."""
    smooth = np.asarray(Image.fromarray(grid).resize(size, Image.Resampling.BICUBIC)).clip(0)
    return Image.fromarray((255 * smooth / smooth.max()).astype(np.uint8))
