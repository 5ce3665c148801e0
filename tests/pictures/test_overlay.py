import io

import numpy as np
import pytest
from PIL import Image

from translator_core.pictures.overlay import GAP, draw_overlay


def drawn(size, words, attention):
    return Image.open(io.BytesIO(draw_overlay(Image.new("RGB", size, (250, 0, 0)), words, attention)))


def test_the_light_falls_where_the_word_looked():
    attention = np.zeros((1, 8, 8), np.float32)
    attention[0, 1, 6] = 1
    red, green, _ = np.moveaxis(np.asarray(drawn((400, 300), ["dog"], attention), int), -1, 0)
    side = red.shape[1] // 2
    assert red[GAP, GAP] == 250  # the photo itself comes first
    tile = (red - green)[GAP : GAP + side * 3 // 4 - GAP, side + GAP // 2 : -GAP]
    row, column = np.unravel_index(tile.argmax(), tile.shape)
    assert (row * 8 // tile.shape[0], column * 8 // tile.shape[1]) == (1, 6)
    assert tile.max() > 3 * tile[-GAP, GAP]


@pytest.mark.parametrize("size", [(1, 1), (5000, 1), (1, 5000)])
@pytest.mark.parametrize("count", [1, 47])
def test_any_photo_and_caption_make_a_picture_that_telegram_takes(size, count):
    sheet = drawn(size, ["snowboarder" * 20] * count, np.full((count, 8, 8), 1 / 64, np.float32))
    assert sheet.width == 1280 and 300 < sheet.height < 2560
