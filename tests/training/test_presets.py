import dataclasses

import pytest
from msgspec.structs import replace

from tests.training.toy import QUIET, UNSEEN, toy_corpus
from translator_core import Translator
from translator_core.network.presets import PRESETS
from translator_core.runtime.folder import ModelFolder
from translator_core.training import run
from translator_core.training.job import Budget, Job


def narrowed(preset):
    """The same layers, narrow enough to learn in seconds."""
    network = preset.network
    narrow = replace(
        network,
        width=64,
        feed_forward=min(network.feed_forward, 64),
        attention_width=min(network.attention_width, 32),
    )
    return dataclasses.replace(preset, network=narrow, learning_rate=1e-2)


@pytest.mark.parametrize(
    ("name", "normalization", "epochs"),
    [
        ("small", "batch", 10),
        ("classic-word", "none", 20),
        ("classic-char", "layer", 40),
        ("word", "layer", 12),
        ("char", "layer", 12),
    ],
)
def test_each_preset_learns_a_toy_task_and_translates_it_compiled(
    tmp_path, monkeypatch, name, normalization, epochs
):
    monkeypatch.setenv("TANDEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(PRESETS, name, narrowed(PRESETS[name]))
    out = tmp_path / "model"
    run.train(toy_corpus(tmp_path), out, Job(name, normalization=normalization), Budget(epochs=epochs), QUIET)

    assert ModelFolder.open(out).config.network.normalization == normalization
    translator = Translator(out)
    english, spanish = map(list, zip(*UNSEEN, strict=True))
    translations = translator.translate_many(english, "es", source="en")
    assert [each.text for each in translations] == spanish
    if PRESETS[name].both_ways:
        assert [each.text for each in translator.translate_many(spanish, "en", source="es")] == english


@pytest.mark.parametrize("name", ["word", "char"])
def test_the_bundled_architectures_are_presets(name):
    bundled = ModelFolder.open(name).config.network
    assert replace(PRESETS[name].network, vocabulary=bundled.vocabulary) == bundled
