import shutil
import sys
from random import Random

import pytest
from PIL import Image, ImageDraw

from bot.cli import main
from tests.photos import encoded, portrait
from translator_core import ModelError, Translator
from translator_core.captioning.captioner import Captioner
from translator_core.captioning.photo import read_photo

SHAPES = {"ball": "ellipse", "box": "rectangle"}


def drawing(shape, chance):
    picture = Image.new("RGB", (112, 112), "white")
    x, y, size = chance.randrange(40), chance.randrange(40), chance.randrange(45, 70)
    getattr(ImageDraw.Draw(picture), SHAPES[shape])((x, y, x + size, y + size), "navy")
    return picture


def test_a_zip_of_captioned_pictures_becomes_a_model_that_names_new_ones(tmp_path, monkeypatch, capsys):
    folder, chance = tmp_path / "photos", Random(0)
    folder.mkdir()
    lines = []
    for number, shape in enumerate([*SHAPES] * 14):
        drawing(shape, chance).save(folder / f"{number}.png")
        lines += [f"{number}.png\tA {shape} ."] * 8
    (folder / "broken.png").write_bytes(encoded(drawing("box", chance), "PNG")[:90])
    (folder / "unopened.png").write_bytes(b"")
    (folder / "captions.txt").write_text("\n".join([*lines, "broken.png\tA box", "unopened.png\tA zebra"]))
    (folder / "test.txt").write_text("unopened.png")
    archive, out = shutil.make_archive(folder, "zip", folder), tmp_path / "shapes"

    monkeypatch.setattr(sys, "argv", ["tandem", "train", archive, "--out", str(out), "--epochs", "4"])
    with pytest.raises(SystemExit) as end:
        main()
    said = capsys.readouterr().out
    assert (
        not end.value.code and "Skipped broken.png: The picture is damaged" in said and "unopened" not in said
    )

    captioner = Captioner(out)
    for shape in [*SHAPES] * 2:
        assert captioner.guess(drawing(shape, chance))[0].text == f"A {shape}."
    assert captioner.describe(read_photo(portrait())) is None
    with pytest.raises(ModelError, match="describes photos"):
        Translator(out)
