"""Compiles a model folder to int8 LiteRT graphs: `python -m translator_core.network.export MODEL OUT`.

Loops stay in Python (see runtime/graphs.py), because whole recurrent layers do not convert with
dynamic shapes. Each graph is one loop body, or the work between two loops.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf
from keras import ops

from translator_core.errors import ModelError, TandemError
from translator_core.network.layers import Tensor, normalize
from translator_core.network.network import Network
from translator_core.runtime.folder import ModelFolder, quantize
from translator_core.runtime.graphs import CompiledNetwork
from translator_core.runtime.vocabulary import END, PAD, START

Shape = tuple[int | None, ...]
Graph = tuple[Callable[..., list[Tensor]], list[Shape]]
TOLERANCE = 0.15  # of probability mass; int8 rounding moves a few hundredths, a broken graph nearly all


def export(folder: ModelFolder, out: Path) -> None:
    network = Network.load(folder)
    for name, (function, shapes) in _graphs(network):
        traced = tf.function(function, autograph=False).get_concrete_function(*map(tf.TensorSpec, shapes))
        converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        (out / f"{name}.tflite").write_bytes(converter.convert())
    # Inside a graph the table would be stored twice, the second time with one coarse scale.
    table, scale = quantize(network.embedding.numpy() * network.config.width**0.5, axis=1)
    np.save(out / "embedding.npy", table)
    np.save(out / "embedding_scale.npy", scale)
    _check(network, CompiledNetwork(out, network.config))


def _graphs(network: Network) -> Iterator[tuple[str, Graph]]:
    for layer in range(network.config.recurrent_layers):
        yield f"read{layer}", _read(network, layer)
        yield f"encode{layer}", _encode(network, layer)
    yield "decode", _decode(network)


def _read(network: Network, layer: int) -> Graph:
    """One step of a recurrent encoder layer: a token and a state for each direction -> the next states."""
    mixer, width, parts = network.encoder[layer].mixer, network.config.width, network.config.state_parts

    def read(*inputs: Tensor) -> list[Tensor]:
        given, states = iter(inputs), []
        for reader in mixer.readers:
            token = ops.reshape(
                normalize(mixer.norm, ops.reshape(next(given), (-1, 1, width)), None), (-1, width)
            )
            states += reader.cell(token, [next(given) for _ in range(parts)])[1]
        return states

    directions = len(mixer.readers)
    return read, [(None, width), *[(None, width // directions)] * parts] * directions


def _encode(network: Network, layer: int) -> Graph:
    """The rest of that layer. After the last one, also self-attention and the decoder's keys and values."""
    block, config = network.encoder[layer], network.config

    def encode(x: Tensor, read: Tensor, real: Tensor) -> list[Tensor]:
        x = block.merge(x, block.mixer.out(read), real)
        if layer + 1 < config.recurrent_layers or not config.attention_width:
            return [x]
        for later in network.encoder[layer + 1 :]:
            x = later(x, real)[0]
        return [part for prepared in network.prepare(x, real) for part in prepared]

    return encode, [(None, None, config.width), (None, None, config.width), (None, None)]


def _decode(network: Network) -> Graph:
    """One decoder step for K hypotheses of each of B sentences, which share their keys and values."""
    config = network.config
    count = config.decoder_layers * config.state_parts

    def decode(y: Tensor, *inputs: Tensor) -> list[Tensor]:
        states, source, new_states = iter(inputs[:count]), iter(inputs[count + 1 :]), []
        for block in network.decoder:
            rows = ops.reshape(normalize(block.norm, y, None), (-1, config.width))
            read, state = block.cell.cell(rows, [next(states) for _ in range(config.state_parts)])
            new_states += state
            prepared = [next(source), next(source)] if block.attention else []
            y, weights = block.merge(y, ops.reshape(read, ops.shape(y)), prepared, inputs[count], None)
        features = ops.reshape(normalize(network.decoder_norm, y, None), (-1, config.width))
        return [ops.softmax(network.logits(features)), *new_states, *([] if weights is None else [weights])]

    sizes = [config.attention_width, config.width] * config.decoder_layers if config.attention_width else []
    source: list[Shape] = [(None, config.heads, None, size // config.heads) for size in sizes]
    return decode, [(None, None, config.width), *[(None, config.width)] * count, (None, None), *source]


def _check(network: Network, compiled: CompiledNetwork) -> None:
    """The converter can lose weights without a word, so compare the graphs with Keras."""
    source, previous = np.random.default_rng(0).integers(END, network.config.vocabulary, (2, 8, 6))
    source[0, 3:], previous[:, 0] = PAD, START
    expected = ops.softmax(network.logits(network((source, previous))[0])).numpy()
    decoding = compiled.encode(source)
    found = np.stack([decoding.step(tokens[:, None])[0].copy() for tokens in previous.T], axis=1)
    moved = np.abs(found - expected).sum(-1).mean() / 2
    if not moved < TOLERANCE:
        raise ModelError(f"The compiled network disagrees with the original ({moved:.0%} of probability).")


if __name__ == "__main__":
    try:
        export(ModelFolder.open(sys.argv[1]), Path(sys.argv[2]))
    except TandemError as error:
        sys.exit(str(error))
