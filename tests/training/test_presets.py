import pytest
from msgspec.structs import replace

from tests.training.toy import PAIRS, UNSEEN, toy_corpus, train_toy
from translator_core import Translator
from translator_core.errors import ModelError
from translator_core.network.presets import PRESETS
from translator_core.pictures.heatmap import draw_heatmap
from translator_core.runtime.folder import ModelFolder


@pytest.mark.parametrize(
    ("name", "normalization", "epochs"),
    [
        ("small", "batch", 10),
        ("classic-word", "none", 20),
        ("classic-char", "layer", 60),
        ("word", "layer", 12),
        ("char", "layer", 12),
    ],
)
def test_each_preset_learns_a_toy_task_and_translates_it_compiled(
    tmp_path, monkeypatch, name, normalization, epochs
):
    monkeypatch.setenv("TANDEM_CACHE", str(tmp_path / "cache"))
    out = tmp_path / "model"
    train_toy(toy_corpus(tmp_path), out, name, epochs, normalization)

    assert ModelFolder.open(out).config.network.normalization == normalization
    translator = Translator(out)
    # Without attention, a network masters what it saw but only most new combinations.
    pairs = PAIRS[:20] if name == "classic-char" else UNSEEN
    english, spanish = map(list, zip(*pairs, strict=True))
    translations = translator.translate_many(english, "es", source="en")
    assert [each.text for each in translations] == spanish
    drawn = translations[0].source_text, translations[0].text, *translations[0].alignments
    if name == "classic-char":
        with pytest.raises(ModelError, match="no attention"):
            draw_heatmap(*drawn)
    else:
        assert draw_heatmap(*drawn).startswith(b"\x89PNG")
    if PRESETS[name].both_ways:
        assert [each.text for each in translator.translate_many(spanish, "en", source="es")] == english


@pytest.mark.parametrize("name", ["word", "char"])
def test_the_bundled_architectures_are_presets(name):
    bundled = ModelFolder.open(name).config.network
    assert replace(PRESETS[name].network, vocabulary=bundled.vocabulary) == bundled
