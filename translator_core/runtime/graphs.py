"""Drives the compiled graphs (see network/export.py). Not thread-safe."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from translator_core.runtime.config import NetworkConfig
from translator_core.runtime.litert import Floats, Graph
from translator_core.runtime.vocabulary import END, PAD

Ids = NDArray[np.intp]

ENCODER_TOKENS = 96


class CompiledNetwork:
    def __init__(self, path: Path, config: NetworkConfig) -> None:
        self._config = config
        self._table = np.asarray(np.load(path / "embedding.npy", mmap_mode="r"))
        self._scale = np.load(path / "embedding_scale.npy")
        self._encoder = [
            (Graph(path / f"read{layer}.tflite"), Graph(path / f"encode{layer}.tflite"))
            for layer in range(config.recurrent_layers)
        ]
        self._projection = Graph(path / "project.tflite") if config.image_features else None
        self.decoder = Graph(path / "decode.tflite")

    def embed(self, ids: Ids) -> Floats:
        return self._table[ids] * self._scale[ids]

    def encode(self, source: Ids) -> "Decoding":
        """Reads padded ids [B, S]."""
        config, real = self._config, (source != PAD).astype(np.float32)
        outputs = [self.embed(source.ravel())]
        for step, rest in self._encoder:
            read, state = self._read(step, outputs[0], real)
            outputs = _run_in_parts(rest, outputs[0], read, real)
        states = state * config.decoder_layers if config.classic else self._zero_states(len(source))
        return Decoding(self, states, [real, *outputs] if config.attention_width else [])

    def look(self, patches: Floats) -> "Decoding":
        """What `encode` is to sentences, for the patches of photos [B, S, features]."""
        assert self._projection
        real = np.ones(patches.shape[:2], np.float32)
        inputs = [patches.reshape(real.size, -1), real]
        self._projection.resize([array.shape for array in inputs])
        self._projection.run(inputs)
        return Decoding(self, self._zero_states(len(real)), [real, *self._projection.copies()])

    def _zero_states(self, batch: int) -> list[Floats]:
        config = self._config
        return [np.zeros((batch, config.width), np.float32)] * (config.state_parts * config.decoder_layers)

    def _read(self, graph: Graph, x: Floats, real: Floats) -> tuple[Floats, list[Floats]]:
        """Runs a recurrent layer over x [B * S, D]. Also returns its state after each last real token."""
        (batch, length), width = real.shape, x.shape[1]
        parts, directions = self._config.state_parts, 1 if self._config.classic else 2
        rows, positions, last = (
            np.arange(batch),
            np.arange(length)[:, None],
            np.count_nonzero(real, axis=1) - 1,
        )
        # Each sentence is reversed within its own length, so padding comes last in both directions.
        orders = [positions, np.where(positions <= last, last - positions, positions)][:directions]
        state = [np.zeros((batch, width // directions), np.float32)] * (directions * parts)
        graph.resize([(batch, width)] * directions + [part.shape for part in state])
        history = []
        for tokens in zip(*(x[rows * length + order] for order in orders), strict=True):
            graph.run([*tokens, *state])
            history.append(state := graph.copies())
        states = np.array(history)  # [S, directions * parts, B, units]
        read = np.concatenate([states[o.T, d * parts, rows[:, None]] for d, o in enumerate(orders)], axis=-1)
        return read.reshape(x.shape), [states[last, part, rows] for part in range(parts)]


def _run_in_parts(graph: Graph, x: Floats, read: Floats, real: Floats) -> list[Floats]:
    """A few sentences at a time stay in the processor's cache, and need a fraction of the memory."""
    batch, length = real.shape
    size, parts = max(1, ENCODER_TOKENS // length), []
    for start in range(0, batch, size):
        rows = slice(start * length, (start + size) * length)
        inputs = [x[rows], read[rows], real[start : start + size]]
        graph.resize([array.shape for array in inputs])
        graph.run(inputs)
        parts.append(graph.copies())
    return [np.concatenate(outputs) for outputs in zip(*parts, strict=True)]


class Decoding:
    """The decoder's state for one batch: a row for each hypothesis, at first one for each sentence."""

    def __init__(self, network: CompiledNetwork, states: list[Floats], source: list[Floats]) -> None:
        self._network, self._states, self._source = network, states, source
        self.sentences = np.arange(len(states[0]))  # of each row
        self._load_source()

    def step(self, tokens: Ids, choices: int) -> tuple[Ids, Floats, Floats | None]:
        """Each row's likeliest next tokens and their log-probabilities [rows, choices], and its attention."""
        graph = self._network.decoder
        graph.run([self._network.embed(tokens), *self._states])
        self._states = graph.copies(start=1)
        attention = self._states.pop()[:, 0, 0] if self._source else None
        probabilities, rows = graph.output(0), np.arange(len(tokens))
        probabilities[:, :END] = 0  # padding, unknown and start are never written
        best, chances = np.empty((len(rows), choices), np.intp), np.empty((len(rows), choices), np.float32)
        for rank in range(choices):  # a few passes of argmax beat one argpartition several times over
            best[:, rank] = column = probabilities.argmax(axis=1)
            chances[:, rank] = probabilities[rows, column]
            probabilities[rows, column] = 0
        return best, np.log(chances + 1e-30), attention

    def follow(self, rows: Ids) -> None:
        """Continues from these rows, and drops the others."""
        self._states = [state[rows] for state in self._states]
        before, self.sentences = self.sentences, self.sentences[rows]
        if not np.array_equal(before, self.sentences):
            self._load_source()

    def _load_source(self) -> None:
        graph, rows = self._network.decoder, len(self.sentences)
        changing = [(rows, self._states[0].shape[1])] * (1 + len(self._states))
        graph.resize(changing + [(rows, *part.shape[1:]) for part in self._source])
        for position, part in enumerate(self._source, start=len(changing)):
            part.take(self.sentences, axis=0, out=graph.input(position), mode="clip")  # "raise" would buffer
