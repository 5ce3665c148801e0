import io

import numpy as np
import pytest
from PIL import Image

from translator_core import Alignment, ModelError
from translator_core.pictures.heatmap import draw_heatmap


def draw(words, weights=None, sentences=1):
    ends = np.cumsum([len(word) + 1 for word in words]) - 1
    spans = [(end - len(word), end) for word, end in zip(words, ends.tolist(), strict=True)]
    alignment = Alignment(spans, spans, np.eye(len(words), dtype=np.float32) if weights is None else weights)
    text = " ".join(words)
    return Image.open(io.BytesIO(draw_heatmap(text, text, *[alignment] * sentences)))


@pytest.mark.parametrize(("words", "sentences"), [(1, 1), (60, 1), (400, 1), (5, 500), (80, 40)])
def test_any_size_fits_a_telegram_photo(words, sentences):
    picture = draw(["anticonstitutionnellement"] * words, sentences=sentences)
    assert picture.format == "PNG"
    assert sum(picture.size) <= 10_000
    assert max(picture.size) / min(picture.size) < 4


def test_the_dark_cell_is_where_the_weight_is():
    blank, marked = (np.array([[0, weight], [0, 0]], np.float32) for weight in (0, 1))
    before, after = (np.asarray(draw(["a", "b"], w).convert("L"), int) for w in (blank, marked))
    rows, columns = np.nonzero(before - after > 100)
    assert rows.mean() < before.shape[0] * 0.6
    assert columns.mean() > before.shape[1] * 0.6


def test_accented_letters_have_glyphs_of_their_own():
    drawn = {draw([letter]).tobytes() for letter in "eéèêœçÉ\U0010fffd"}
    assert len(drawn) == 8


def test_nothing_to_draw_is_said():
    with pytest.raises(ModelError, match="no attention"):
        draw_heatmap("👍", "👍")
