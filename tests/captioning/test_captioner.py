import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.photos import menu, portrait
from translator_core import ModelError
from translator_core.captioning.captioner import BUNDLED, Captioner
from translator_core.captioning.photo import read_photo
from translator_core.captioning.sentences import as_phrase, as_sentence
from translator_core.runtime import folder


@pytest.mark.parametrize("left", [True, False])
def test_the_attention_follows_the_person(captioner, left):
    scene = Image.new("RGB", (1024, 600), "grey")
    scene.paste(read_photo(portrait()), (0 if left else 512, 0))
    caption, _ = captioner.guess(scene)
    assert caption.text.split()[1:-1] == caption.words[1:-1]
    assert np.allclose(caption.attention.sum(axis=(1, 2)), 1, atol=0.01)
    person = next(index for index, word in enumerate(caption.words) if word in ("man", "woman"))
    on_the_left = caption.attention[person, :, :4].sum()
    assert on_the_left > 0.7 if left else on_the_left < 0.3


def test_what_is_no_everyday_scene_is_declined(captioner):
    noise = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    strangers = [read_photo(menu()), Image.fromarray(noise), Image.new("RGB", (1, 1))]
    strangers += [Image.new("RGB", (3000, 2), "green"), Image.linear_gradient("L").convert("RGB")]
    assert [captioner.describe(picture) for picture in strangers] == [None] * len(strangers)
    assert captioner.describe(read_photo(portrait()).convert("L").convert("RGB"))


def test_the_bundled_model_is_small_and_no_translator():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 15_000_000
    assert BUNDLED.name not in folder.bundled_names()
    with pytest.raises(ModelError, match="translates text"):
        Captioner(folder.BUNDLED / "word")


def test_captions_are_learnt_as_phrases_and_written_as_sentences():
    assert as_phrase("A  boy 's dog , wet , in Paris . ") == "a boy's dog, wet, in Paris"
    assert as_sentence("a boy's dog") == "A boy's dog."


def test_the_command_describes_and_draws_without_tensorflow(captioner, translator, tmp_path):
    (photo := tmp_path / "photo").write_bytes(portrait())
    program = "import sys; sys.modules['tensorflow'] = None; from bot.cli import main; main()"

    def run(*arguments):
        command = [sys.executable, "-c", program, "describe", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    english = captioner.describe(read_photo(portrait())).text
    french = translator.translate(english, "fr").text
    assert run(photo).stdout == f"My guess: {english}\nJe crois voir : {french}\n"
    assert run(photo, "--to", "fr", "--attention", tmp_path / "a.png").stdout == f"Je crois voir : {french}\n"
    assert Image.open(io.BytesIO((tmp_path / "a.png").read_bytes())).format == "PNG"
    assert "overwrite" in run(photo, "--attention", photo).stderr
    assert run(__file__).stderr == "tandem: The file is not a JPEG, PNG or WebP picture.\n"
