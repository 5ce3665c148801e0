"""Compiles a model folder to int8 LiteRT graphs: `python -m translator_core.network.export MODEL OUT`.

Loops stay in Python (see runtime/graphs.py), because whole recurrent layers do not convert with
dynamic shapes. Each graph is one loop body, or the work between two loops.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import tensorflow as tf
from keras import ops

from translator_core.errors import ModelError, TandemError
from translator_core.network.layers import Tensor
from translator_core.network.network import Network
from translator_core.runtime.folder import ModelFolder, quantize
from translator_core.runtime.graphs import CompiledNetwork
from translator_core.runtime.vocabulary import END, PAD, START

Shape = tuple[int | None, ...]
Graph = tuple[Callable[..., list[Tensor]], list[Shape]]
TOLERANCE = 0.25  # in log-probability; int8 rounding costs a few hundredths


def export(folder: ModelFolder, out: Path) -> None:
    network = Network.load(folder)
    for name, (function, shapes) in _graphs(network, folder.config.drawn_head):
        traced = tf.function(function, autograph=False).get_concrete_function(*map(tf.TensorSpec, shapes))
        converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        (out / f"{name}.tflite").write_bytes(converter.convert())
    # Inside a graph the table would be stored twice, the second time with one coarse scale.
    table, scale = quantize(network.embedding.numpy() * network.config.width**0.5, axis=1)
    np.save(out / "embedding.npy", table)
    np.save(out / "embedding_scale.npy", scale)
    _check(network, CompiledNetwork(out, network.config))


def _graphs(network: Network, head: int) -> Iterator[tuple[str, Graph]]:
    for layer in range(network.config.recurrent_layers):
        yield f"read{layer}", _read(network, layer)
        yield f"encode{layer}", _encode(network, layer)
    if network.projection:
        yield "project", _project(network)
    yield "decode", _decode(network, head)


def _read(network: Network, layer: int) -> Graph:
    """One step of a recurrent encoder layer: each direction's token, then its state -> the next states."""
    mixer, width, parts = network.encoder[layer].mixer, network.config.width, network.config.state_parts
    directions = len(mixer.readers)

    def read(*inputs: Tensor) -> list[Tensor]:
        states, new_states = iter(inputs[directions:]), []
        for reader, token in zip(mixer.readers, inputs, strict=False):
            new_states += reader.cell(mixer.norm(token), list(islice(states, parts)))[1]
        return new_states

    return read, [*[(None, width)] * directions, *[(None, width // directions)] * (directions * parts)]


def _encode(network: Network, layer: int) -> Graph:
    """The rest of that layer. After the last one, also self-attention and the decoder's keys and values."""
    block, config = network.encoder[layer], network.config

    def encode(x: Tensor, read: Tensor, real: Tensor) -> list[Tensor]:
        x = block.merge(x, block.mixer.out(read), real)
        if layer + 1 < config.recurrent_layers or not config.attention_width:
            return [x]
        for later in network.encoder[layer + 1 :]:
            x = later(x, real)[0]
        return [part for _, *keys_and_values in network.prepare(x, real) for part in keys_and_values]

    return encode, [(None, config.width), (None, config.width), (None, None)]


def _project(network: Network) -> Graph:
    """A photo's patches -> the decoder's keys and values."""

    def project(patches: Tensor, real: Tensor) -> list[Tensor]:
        return [part for _, *parts in network.prepare(network.project(patches), real) for part in parts]

    return project, [(None, network.config.image_features), (None, None)]


def _decode(network: Network, head: int) -> Graph:
    """One decoder step: a token, states and the source -> probabilities, states and attention."""
    config = network.config
    count = config.decoder_layers * config.state_parts

    def decode(y: Tensor, *inputs: Tensor) -> list[Tensor]:
        states, real, prepared = iter(inputs[:count]), inputs[count : count + 1], iter(inputs[count + 1 :])
        new_states = []
        for block in network.decoder:
            source = [*real, *islice(prepared, 2)]
            y, weights, state = block.step(y, list(islice(states, config.state_parts)), source)
            new_states += state
        probabilities = ops.softmax(network.logits(network.decoder_norm(y)))
        if weights is None:
            return [probabilities, *new_states]
        # On a photo no head is taught to point, so all are drawn together.
        drawn = ops.mean(weights, 1, keepdims=True) if network.projection else weights[:, head : head + 1]
        return [probabilities, *new_states, drawn]

    shapes: list[Shape] = [(None, config.width)] * (1 + count)
    if config.attention_width:
        sizes = [config.attention_width, config.width] * config.decoder_layers
        shapes += [(None, None), *((None, config.heads, None, size // config.heads) for size in sizes)]
    return decode, shapes


def _check(network: Network, compiled: CompiledNetwork) -> None:
    """The converter can lose weights without a word, so compare the graphs with Keras."""
    source, previous = np.random.default_rng(0).integers(END, network.config.vocabulary, (2, 8, 6))
    source[0, 3:], previous[:, 0] = PAD, START
    if features := network.config.image_features:
        source = np.random.default_rng(0).standard_normal((*source.shape, features), np.float32)
    expected = ops.log_softmax(network.logits(network((source, previous))[0])).numpy()
    decoding, errors = (compiled.look if features else compiled.encode)(source), []
    for at in range(previous.shape[1]):
        tokens, scores, _ = decoding.step(previous[:, at], choices=4)
        errors.append(np.abs(scores - np.take_along_axis(expected[:, at], tokens, axis=1)))
    error = float(np.mean(errors))
    if not error < TOLERANCE:
        raise ModelError(f"its graphs disagree with the network, by {error:.2f} in log-probability.")


if __name__ == "__main__":
    try:
        export(ModelFolder.read(Path(sys.argv[1])), Path(sys.argv[2]))
    except TandemError as error:
        sys.exit(str(error))
