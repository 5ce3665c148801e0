"""Drives the compiled graphs (see network/export.py). Not thread-safe."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from translator_core.runtime.config import NetworkConfig
from translator_core.runtime.vocabulary import PAD

Floats = NDArray[np.float32]
Ids = NDArray[np.intp]


class Graph:
    def __init__(self, path: Path) -> None:
        self._interpreter = Interpreter(str(path), num_threads=1)
        self._inputs = [detail["index"] for detail in self._interpreter.get_input_details()]
        self._outputs = [detail["index"] for detail in self._interpreter.get_output_details()]
        self._shapes: list[tuple[int, ...]] = []

    def load(self, inputs: Sequence[Floats]) -> None:
        """Sets every input, resizing the graph if a shape is new."""
        shapes = [array.shape for array in inputs]
        if shapes != self._shapes:
            self._shapes = []
            for index, shape in zip(self._inputs, shapes, strict=True):
                self._interpreter.resize_tensor_input(index, shape)
            self._interpreter.allocate_tensors()
            self._shapes = shapes
        self.update(inputs)

    def update(self, inputs: Sequence[Floats]) -> None:
        """Replaces the first inputs with others of the same shapes; the rest keep their values."""
        for index, array in zip(self._inputs, inputs, strict=False):
            self._interpreter.set_tensor(index, array)

    def run(self) -> list[Floats]:
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index) for index in self._outputs]


class CompiledNetwork:
    def __init__(self, path: Path, config: NetworkConfig) -> None:
        self.config = config
        self._table = np.asarray(np.load(path / "embedding.npy", mmap_mode="r"))
        self._scale = np.load(path / "embedding_scale.npy")
        self._encoder = [
            (Graph(path / f"read{layer}.tflite"), Graph(path / f"encode{layer}.tflite"))
            for layer in range(config.recurrent_layers)
        ]
        self.decoder = Graph(path / "decode.tflite")

    def embed(self, ids: Ids) -> Floats:
        return self._table[ids] * self._scale[ids]

    def encode(self, source: Ids) -> "Decoding":
        """Reads padded ids [B, S]."""
        config, real = self.config, (source != PAD).astype(np.float32)
        lengths = np.count_nonzero(source, axis=1)
        outputs = [self.embed(source)]
        for step, rest in self._encoder:
            read, state = self._read(step, outputs[0], lengths)
            rest.load([outputs[0], read, real])
            outputs = rest.run()
        if not config.classic:
            state = [np.zeros((len(source), config.width), np.float32)] * config.state_parts
        return Decoding(
            self,
            state * config.decoder_layers,
            [real, *outputs[: 2 * config.decoder_layers * bool(config.attention_width)]],
        )

    def _read(self, graph: Graph, x: Floats, lengths: Ids) -> tuple[Floats, list[Floats]]:
        """Runs a recurrent layer over x [B, S, D]. Also returns its state after each last real token."""
        batch, length, width = x.shape
        parts, directions = self.config.state_parts, 1 if self.config.classic else 2
        rows, positions = np.arange(batch), np.arange(length)[:, None]
        # Each sentence is reversed within its own length, so padding comes last in both directions.
        orders = [positions, np.where(positions < lengths, lengths - 1 - positions, positions)][:directions]
        tokens = [x[rows, order] for order in orders]  # [S, B, D]
        state = [np.zeros((batch, width // directions), np.float32)] * (parts * directions)
        history = []
        for at in range(length):
            inputs = [
                a for d in range(directions) for a in (tokens[d][at], *state[d * parts : (d + 1) * parts])
            ]
            (graph.update if at else graph.load)(inputs)
            history.append(state := graph.run())
        states = np.array(history)  # [S, directions * parts, B, units]
        read = [states[order.T, d * parts, rows[:, None]] for d, order in enumerate(orders)]
        return np.concatenate(read, axis=-1), [states[lengths - 1, part, rows] for part in range(parts)]


class Decoding:
    """The decoder's state for one batch: K hypotheses, in consecutive rows, for each of B sentences."""

    def __init__(self, network: CompiledNetwork, states: list[Floats], source: list[Floats]) -> None:
        self._network, self._states, self._source = network, states, source
        self._loaded: tuple[int, ...] = ()

    def step(self, tokens: Ids) -> tuple[Floats, Floats | None]:
        """Last tokens [B, K] -> next-token probabilities [B * K, V] and attention [B, H, K, S]."""
        graph, inputs = self._network.decoder, [self._network.embed(tokens), *self._states]
        if tokens.shape == self._loaded:
            graph.update(inputs)
        else:
            graph.load(inputs + self._source)
            self._loaded = tokens.shape
        probabilities, *rest = graph.run()
        attention = rest.pop() if len(rest) > len(self._states) else None
        self._states = rest
        return probabilities, attention

    def follow(self, rows: Ids) -> None:
        """Continues from these rows' states."""
        self._states = [state[rows] for state in self._states]

    def keep(self, sentences: Ids) -> None:
        """Drops the other sentences from the batch; `follow` drops their rows."""
        self._source = [part[sentences] for part in self._source]
