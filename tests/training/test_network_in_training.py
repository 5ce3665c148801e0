import numpy as np
import pytest
from msgspec.structs import replace

from translator_core.network.network import Network
from translator_core.network.presets import PRESETS

SOURCE, PREVIOUS = np.random.default_rng(0).integers(4, 50, (2, 6, 5))


def tiny(preset, normalization):
    config = PRESETS[preset].network
    return Network(replace(config, width=16, vocabulary=50, normalization=normalization))


@pytest.mark.parametrize("preset", ["small", "classic-word"])
def test_training_computes_what_inference_does(preset):
    network = tiny(preset, "layer")
    rng = np.random.default_rng(1)
    network.assign({name: rng.normal(0, 0.2, w.shape) for name, w in network.arrays().items()})
    training, inference = (network((SOURCE, PREVIOUS), training=flag)[0] for flag in (True, False))
    np.testing.assert_allclose(training, inference, atol=1e-4)


def test_batch_normalization_ignores_padding_and_infers_with_moving_statistics():
    network = tiny("small", "batch")
    start = network.arrays()
    tight = network((SOURCE, PREVIOUS), training=True)[0]
    moved = network.arrays()
    assert not np.allclose(moved["encoder_norm.moving_mean"], start["encoder_norm.moving_mean"])

    network.assign(start)
    padded = network(tuple(np.pad(ids, ((0, 0), (0, 7))) for ids in (SOURCE, PREVIOUS)), training=True)[0]
    np.testing.assert_allclose(padded[:, :5], tight, atol=1e-3)
    for name, weight in network.arrays().items():
        np.testing.assert_allclose(weight, moved[name], atol=1e-4)

    together, alone = network((SOURCE, PREVIOUS))[0], network((SOURCE[:1], PREVIOUS[:1]))[0]
    np.testing.assert_allclose(together[:1], alone, atol=1e-4)
