"""The attention picture: source words across, translated words down, darker where the network looked."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from translator_core.engine import Span
from translator_core.errors import ModelError
from translator_core.translation import Alignment

MAX_PANELS = 12
PANEL_ROWS = 50  # a longer sentence is cut into several panels
PANEL_COLUMNS = 60
LONGEST_LABEL = 18
GRID_SIZE = 1000  # pixels that the cells aim to fill: Telegram shows 1,280 without shrinking
SMALLEST_CELL, LARGEST_CELL = 15, 88
MARGIN = 28
SLANT = 55  # degrees, of the source words
EMPTY_CELL = 14
# The picture is drawn as amounts of ink, and coloured by a palette: a third of the bytes to compress.
INK = {0: (255, 255, 255), 14: (240, 244, 250), 110: (120, 170, 225), 200: (30, 90, 175), 255: (12, 30, 70)}


@dataclass(frozen=True)
class _Panel:
    columns: list[str]
    rows: list[str]
    weights: NDArray[np.float32]


def draw_heatmap(source_text: str, target_text: str, *alignments: Alignment) -> bytes:
    """A PNG with a panel for each sentence, up to `MAX_PANELS`."""
    panels = [panel for alignment in alignments for panel in _panels(source_text, target_text, alignment)]
    if not panels:
        raise ModelError("There is no attention to draw: nothing was translated, or the model has none.")
    shown = panels[:MAX_PANELS]
    across = math.ceil(math.sqrt(len(shown) / 2))  # phones are tall
    widest = max(max(len(panel.columns), len(panel.rows)) for panel in shown)
    cell = min(max(GRID_SIZE // (across * widest), SMALLEST_CELL), LARGEST_CELL)
    pictures = [_draw(panel, cell) for panel in shown]
    if len(panels) > len(shown):
        pictures.append(_lettering(f"… +{len(panels) - len(shown)}", dejavu(40)))
    sheet = _arrange(pictures, across)
    levels = [np.interp(range(256), list(INK), channel) for channel in zip(*INK.values(), strict=True)]
    sheet.putpalette(np.stack(levels, axis=1).astype(np.uint8).tobytes())
    sheet.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def _panels(source_text: str, target_text: str, alignment: Alignment) -> Iterator[_Panel]:
    columns, rows = _labels(source_text, alignment.source_spans), _labels(target_text, alignment.target_spans)
    if not columns or not rows:
        return
    spaced = alignment.weights
    if all(end - start == 1 for start, end in [*alignment.source_spans, *alignment.target_spans]):
        columns, spaced = _with_spaces(columns, alignment.source_spans, spaced, axis=1)
        rows, spaced = _with_spaces(rows, alignment.target_spans, spaced, axis=0)
    size = math.ceil(len(rows) / math.ceil(len(rows) / PANEL_ROWS))
    for top in range(0, len(rows), size):
        weights = spaced[top : top + size]
        # Of a very long source, the stretch that these rows looked at most.
        width = min(len(columns), PANEL_COLUMNS)
        left = int(np.convolve(weights.sum(axis=0), np.ones(width), "valid").argmax())
        yield _Panel(columns[left : left + width], rows[top : top + size], weights[:, left : left + width])


def _with_spaces(
    letters: list[str], spans: Sequence[Span], weights: NDArray[np.float32], axis: int
) -> tuple[list[str], NDArray[np.float32]]:
    """An empty line between words, without which letters cannot be read."""
    gaps = [index for index in range(1, len(spans)) if spans[index][0] > spans[index - 1][1]]
    return np.insert(np.array(letters), gaps, "").tolist(), np.insert(weights, gaps, 0, axis)


def _labels(text: str, spans: Sequence[Span]) -> list[str]:
    words = (" ".join(text[start:end].split()) for start, end in spans)
    return [word if len(word) <= LONGEST_LABEL else word[: LONGEST_LABEL - 1] + "…" for word in words]


def _draw(panel: _Panel, cell: int) -> Image.Image:
    font, gap = dejavu(min(round(cell * 0.8), 40)), max(cell // 5, 5)
    upright = all(font.getlength(label) <= cell for label in panel.columns)
    heads = [_lettering(label, font) for label in panel.columns]
    if not upright:
        heads = [head.rotate(SLANT, Image.Resampling.BILINEAR, expand=True) for head in heads]
    sides = [_lettering(label, font) for label in panel.rows]
    left, top = max(side.width for side in sides) + gap, max(head.height for head in heads) + gap
    # An upright word is centred on its column; a slanted one starts there.
    starts = [
        left + index * cell + (cell - (head.width if upright else int(font.size * 1.1))) // 2
        for index, head in enumerate(heads)
    ]
    grid = _grid(panel.weights, cell)
    width = max(left + grid.width, *(x + head.width for x, head in zip(starts, heads, strict=True)))
    picture = Image.new("L", (width, top + grid.height + gap))
    picture.paste(grid, (left, top))
    for x, head in zip(starts, heads, strict=True):
        picture.paste(255, (x, top - gap - head.height), head)
    for index, side in enumerate(sides):
        picture.paste(255, (left - gap - side.width, top + index * cell + (cell - side.height) // 2), side)
    return picture


def _grid(weights: NDArray[np.float32], cell: int) -> Image.Image:
    ink = EMPTY_CELL + (250 - EMPTY_CELL) * np.clip(weights, 0, 1)
    square = np.zeros((cell, cell), np.uint8)
    square[: -max(cell // 24, 1), : -max(cell // 24, 1)] = 1
    return Image.fromarray(np.kron(ink.astype(np.uint8), square))


def _lettering(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    picture = Image.new("L", (math.ceil(font.getlength(text)) + 2, sum(font.getmetrics())))
    ImageDraw.Draw(picture).text((1, 0), text, 255, font)
    return picture


def _arrange(pictures: list[Image.Image], across: int) -> Image.Image:
    lines = [pictures[start : start + across] for start in range(0, len(pictures), across)]
    width = max(picture.width for picture in pictures) + MARGIN
    heights = [max(picture.height for picture in line) + MARGIN for line in lines]
    sheet = Image.new("L", (across * width + MARGIN, sum(heights) + MARGIN))
    for row, line in enumerate(lines):
        for column, picture in enumerate(line):
            sheet.paste(picture, (MARGIN + column * width, MARGIN + sum(heights[:row])))
    return sheet


@cache
def dejavu(size: int) -> ImageFont.FreeTypeFont:
    """DejaVu Sans covers accents and many scripts. Matplotlib ships it, but is too slow to import."""
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(str(path), size)
