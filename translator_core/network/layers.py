"""The network's blocks. Shapes: B sentences, S source tokens, T target tokens, D width, H heads.

Tokens travel as rows, [B * S, D], beside `real` [B, S], which is false on padding. Only recurrence and
attention see whole sentences, so everything else compiles to plain matrix products.
"""

from typing import Any

import keras
import tensorflow as tf
from keras import layers, ops

from translator_core.runtime.config import NetworkConfig

Tensor = Any


class Block(layers.Layer):
    """Sublayers are made in `__init__`, and get their weights at the first call."""

    def build(self, *_: object) -> None:
        pass


class LayerNorm(layers.LayerNormalization):
    """The same arithmetic in fewer passes over the data."""

    def call(self, x: Tensor) -> Tensor:
        centred = ops.cast(x, "float32")
        centred -= ops.mean(centred, -1, keepdims=True)
        spread = ops.rsqrt(ops.mean(ops.square(centred), -1, keepdims=True) + self.epsilon)
        return ops.cast(centred * spread * self.gamma + self.beta, self.compute_dtype)


def normalization(config: NetworkConfig, name: str = "norm") -> layers.Layer:
    if config.normalization == "batch":
        return layers.BatchNormalization(epsilon=1e-5, momentum=0.95, name=name)
    return (
        LayerNorm(epsilon=1e-5, name=name) if config.normalization == "layer" else layers.Identity(name=name)
    )


def normalize(norm: layers.Layer, x: Tensor, real: Tensor | None) -> Tensor:
    """Batch statistics leave padding out. Inference takes none, and needs no `real`."""
    if isinstance(norm, layers.BatchNormalization) and real is not None:
        return norm(x, mask=ops.reshape(real, (-1,)))
    return norm(x)


class GRU(layers.GRU):
    """Trains faster on a CPU by projecting all inputs in one product, before the loop over tokens."""

    def inner_loop(
        self, sequences: Tensor, initial_state: list, mask: Tensor, training: bool = False
    ) -> tuple:
        if not training or mask is not None or tf.config.list_logical_devices("GPU"):
            return super().inner_loop(sequences, initial_state, mask, training)
        kernel, recurrent_kernel, bias = (
            ops.cast(weight, sequences.dtype) for weight in self.cell.weights[:3]
        )
        input_bias, recurrent_bias = ops.unstack(bias)

        def step(state: Tensor, inputs: list[Tensor]) -> Tensor:
            update, reset, candidate = inputs
            from_state = tf.split(state @ recurrent_kernel + recurrent_bias, 3, axis=1)
            candidate = tf.tanh(candidate + tf.sigmoid(reset + from_state[1]) * from_state[2])
            return candidate + tf.sigmoid(update + from_state[0]) * (state - candidate)

        by_time = ops.transpose(sequences, (1, 0, 2))
        projected = as_rows(by_time) @ kernel + input_bias
        gates = [
            ops.reshape(part, (-1, ops.shape(by_time)[1], self.units)) for part in tf.split(projected, 3, 1)
        ]
        states = tf.scan(step, gates, initial_state[0])
        return states[-1], ops.transpose(states, (1, 0, 2)), [states[-1]]


def recurrent(config: NetworkConfig, units: int, name: str) -> layers.Layer:
    kind = layers.LSTM if config.cell == "lstm" else GRU
    layer = kind(units, return_sequences=True, return_state=True, name=name)
    layer.supports_masking = True  # or Keras warns at every masked call
    return layer


def as_rows(x: Tensor) -> Tensor:
    return ops.reshape(x, (-1, x.shape[-1]))


def as_sentences(x: Tensor, real: Tensor) -> Tensor:
    return ops.reshape(x, (-1, ops.shape(real)[1], x.shape[-1]))


def split_heads(x: Tensor, length: Tensor, heads: int) -> Tensor:
    """[B * length, D] -> [B, H, length, D/H]"""
    return ops.transpose(ops.reshape(x, (-1, length, heads, x.shape[-1] // heads)), (0, 2, 1, 3))


def attend(scores: Tensor, values: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
    """Scores [B, H, T, S] and values [B, H, S, D/H] -> context [B * T, D] and weights [B, H, T, S]."""
    penalty = ops.expand_dims(ops.expand_dims((ops.cast(real, "float32") - 1) * 1e9, 1), 1)
    weights = ops.softmax(ops.cast(scores, "float32") + penalty)
    context = ops.transpose(ops.matmul(ops.cast(weights, values.dtype), values), (0, 2, 1, 3))
    return ops.reshape(context, (-1, values.shape[1] * values.shape[3])), weights


class FeedForward(Block):
    def __init__(self, config: NetworkConfig, dropout: float) -> None:
        super().__init__(name="feed_forward")
        self.norm = normalization(config)
        self.up = layers.Dense(config.feed_forward, activation="relu", name="up")
        self.down = layers.Dense(config.width, name="down")
        self.drop = layers.Dropout(dropout)

    def call(self, x: Tensor, real: Tensor | None) -> Tensor:
        return x + self.drop(self.down(self.up(normalize(self.norm, x, real))))


class RecurrentMixer(Block):
    """Reads the source in both directions, or in a classic network from left to right only."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(name="mixer")
        names = ["left_to_right"] if config.classic else ["left_to_right", "right_to_left"]
        self.norm = normalization(config)
        self.readers = [recurrent(config, config.width // len(names), name) for name in names]
        self.out = layers.Identity() if config.classic else layers.Dense(config.width, name="out")

    def call(self, x: Tensor, real: Tensor) -> tuple[Tensor, list[Tensor] | None]:
        """Returns the mixed tokens and, from a classic network, the state after the last real token."""
        h = normalize(self.norm, x, real)
        if len(self.readers) == 1:
            read, *state = self.readers[0](as_sentences(h, real), mask=real)
            return as_rows(read), state
        # Each sentence is reversed within its own length, so padding always comes last and needs no mask.
        batch, length = ops.shape(real)
        last, positions = (
            ops.sum(ops.cast(real, "int32"), axis=1, keepdims=True) - 1,
            ops.arange(length)[None],
        )
        mirror = ops.where(real, last - positions, positions) + ops.arange(batch)[:, None] * length
        forward = self.readers[0](as_sentences(h, real))[0]
        backward = ops.take(as_rows(self.readers[1](ops.take(h, mirror, axis=0))[0]), mirror, axis=0)
        return self.out(as_rows(ops.concatenate([forward, backward], -1))), None


class SelfAttention(Block):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(name="mixer")
        self.heads = config.heads
        self.scale = (config.width // config.heads) ** -0.5
        self.norm = normalization(config)
        self.query, self.key, self.value, self.out = (
            layers.Dense(config.width, name=name) for name in ("query", "key", "value", "out")
        )

    def call(self, x: Tensor, real: Tensor) -> tuple[Tensor, None]:
        h, length = normalize(self.norm, x, real), ops.shape(real)[1]
        query, key, value = (
            split_heads(f(h), length, self.heads) for f in (self.query, self.key, self.value)
        )
        scores = ops.matmul(query, ops.transpose(key, (0, 1, 3, 2))) * self.scale
        return self.out(attend(scores, value, real)[0]), None


class BahdanauAttention(Block):
    """Additive attention (Bahdanau et al., 2015) with several heads."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(name="attention")
        self.heads = config.heads
        self.norm = normalization(config)
        self.query, self.key = (layers.Dense(config.attention_width, name=name) for name in ("query", "key"))
        self.value, self.out = (layers.Dense(config.width, name=name) for name in ("value", "out"))
        self.score = self.add_weight(
            shape=(config.heads, config.attention_width // config.heads),
            initializer=keras.initializers.RandomNormal(stddev=0.3),
            name="score",
        )

    def prepare(self, memory: Tensor, real: Tensor) -> list[Tensor]:
        """The source as every step sees it: `real`, then keys and values, each [B, H, S, size]."""
        return [
            real,
            *(split_heads(f(memory), ops.shape(real)[1], self.heads) for f in (self.key, self.value)),
        ]

    def call(self, y: Tensor, source: list[Tensor], real: Tensor | None) -> tuple[Tensor, Tensor]:
        """Without `real`, each sentence has one target token."""
        source_real, keys, values = source
        length = 1 if real is None else ops.shape(real)[1]
        query = split_heads(self.query(normalize(self.norm, y, real)), length, self.heads)
        energy = ops.tanh(ops.expand_dims(query, 3) + ops.expand_dims(keys, 2))  # [B, H, T, S, size]
        scores = ops.sum(energy * ops.reshape(self.score, (self.heads, 1, 1, -1)), axis=-1)
        context, weights = attend(scores, values, source_real)
        return self.out(context), weights


class EncoderBlock(Block):
    def __init__(self, config: NetworkConfig, mixer: Block, dropout: float) -> None:
        super().__init__()
        self.residual = not (config.classic and isinstance(mixer, RecurrentMixer))
        self.mixer = mixer
        self.feed_forward = FeedForward(config, dropout) if config.feed_forward else None
        self.drop = layers.Dropout(dropout)

    def call(self, x: Tensor, real: Tensor) -> tuple[Tensor, list[Tensor] | None]:
        mixed, state = self.mixer(x, real)
        return self.merge(x, mixed, real), state

    def merge(self, x: Tensor, mixed: Tensor, real: Tensor) -> Tensor:
        x = x + self.drop(mixed) if self.residual else self.drop(mixed)
        return self.feed_forward(x, real) if self.feed_forward else x


class DecoderBlock(Block):
    def __init__(self, config: NetworkConfig, dropout: float) -> None:
        super().__init__()
        self.residual = not config.classic
        self.norm = normalization(config)
        self.cell = recurrent(config, config.width, "cell")
        self.attention = BahdanauAttention(config) if config.attention_width else None
        self.feed_forward = FeedForward(config, dropout) if config.feed_forward else None
        self.drop = layers.Dropout(dropout)

    def call(
        self, y: Tensor, state: list[Tensor] | None, source: list[Tensor], real: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """All target positions at once, as in teacher forcing."""
        read = self.cell(as_sentences(normalize(self.norm, y, real), real), initial_state=state)[0]
        return self._merge(y, as_rows(read), source, real)

    def step(
        self, y: Tensor, state: list[Tensor], source: list[Tensor]
    ) -> tuple[Tensor, Tensor | None, list[Tensor]]:
        """One target position, as in search. Also returns the next state."""
        read, state = self.cell.cell(self.norm(y), state)
        return *self._merge(y, read, source, None), state

    def _merge(
        self, y: Tensor, read: Tensor, source: list[Tensor], real: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        y, weights = y + self.drop(read) if self.residual else self.drop(read), None
        if self.attention:
            context, weights = self.attention(y, source, real)
            y = y + self.drop(context)
        return self.feed_forward(y, real) if self.feed_forward else y, weights
