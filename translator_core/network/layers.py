"""The network's blocks. Shapes: B sentences, S source tokens, T target tokens, D width, H heads."""

from typing import Any

import keras
from keras import layers, ops

from translator_core.runtime.config import NetworkConfig

Tensor = Any


class Block(layers.Layer):
    """Sublayers are made in `__init__`, and get their weights at the first call."""

    def build(self, *_: object) -> None:
        pass


def normalization(config: NetworkConfig, name: str = "norm") -> layers.Layer:
    if config.normalization == "batch":
        return layers.BatchNormalization(epsilon=1e-5, momentum=0.95, name=name)
    if config.normalization == "layer":
        return layers.LayerNormalization(epsilon=1e-5, name=name)
    return layers.Identity(name=name)


def normalize(norm: layers.Layer, x: Tensor, real: Tensor | None) -> Tensor:
    """`real` marks what is not padding, which batch statistics must leave out."""
    return norm(x, mask=real) if isinstance(norm, layers.BatchNormalization) else norm(x)


def recurrent(config: NetworkConfig, units: int, name: str) -> layers.Layer:
    kind = layers.LSTM if config.cell == "lstm" else layers.GRU
    return kind(units, return_sequences=True, return_state=True, name=name)


def padding_penalty(real: Tensor) -> Tensor:
    """[B, S] -> [B, 1, 1, S], to add to attention scores."""
    return ops.expand_dims(ops.expand_dims((ops.cast(real, "float32") - 1) * 1e9, 1), 1)


def split_heads(x: Tensor, heads: int) -> Tensor:
    """[B, S, D] -> [B, H, S, D/H]"""
    batch, length, width = ops.shape(x)
    return ops.transpose(ops.reshape(x, (batch, length, heads, width // heads)), (0, 2, 1, 3))


def attend(scores: Tensor, values: Tensor, penalty: Tensor) -> tuple[Tensor, Tensor]:
    """Scores [B, H, T, S] and values [B, H, S, D/H] -> context [B, T, D] and weights [B, H, T, S]."""
    weights = ops.softmax(ops.cast(scores, "float32") + penalty)
    context = ops.transpose(ops.matmul(ops.cast(weights, values.dtype), values), (0, 2, 1, 3))
    batch, length, heads, size = ops.shape(context)
    return ops.reshape(context, (batch, length, heads * size)), weights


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
            read, *state = self.readers[0](h, mask=real)
            return read, state
        # Each sentence is reversed within its own length, so padding always comes last and needs no mask.
        last = ops.sum(ops.cast(real, "int32"), axis=1, keepdims=True) - 1
        positions = ops.arange(ops.shape(real)[1])[None]
        mirror = ops.where(real, last - positions, positions)[..., None]
        forward = self.readers[0](h)[0]
        backward = self.readers[1](ops.take_along_axis(h, mirror, axis=1))[0]
        return self.out(ops.concatenate([forward, ops.take_along_axis(backward, mirror, axis=1)], -1)), None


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
        h = normalize(self.norm, x, real)
        query, key, value = (
            split_heads(dense(h), self.heads) for dense in (self.query, self.key, self.value)
        )
        scores = ops.matmul(query, ops.transpose(key, (0, 1, 3, 2))) * self.scale
        return self.out(attend(scores, value, padding_penalty(real))[0]), None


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

    def prepare(self, memory: Tensor) -> list[Tensor]:
        """Keys and values, each [B, H, S, size]: the part that is the same at every step."""
        return [split_heads(self.key(memory), self.heads), split_heads(self.value(memory), self.heads)]

    def call(
        self, y: Tensor, source: list[Tensor], source_real: Tensor, real: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        keys, values = source
        query = split_heads(self.query(normalize(self.norm, y, real)), self.heads)
        energy = ops.tanh(ops.expand_dims(query, 3) + ops.expand_dims(keys, 2))  # [B, H, T, S, size]
        scores = ops.sum(energy * ops.reshape(self.score, (self.heads, 1, 1, -1)), axis=-1)
        context, weights = attend(scores, values, padding_penalty(source_real))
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
        self, y: Tensor, state: list[Tensor] | None, source: list[Tensor], source_real: Tensor, real: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """All target positions at once, as in teacher forcing."""
        read = self.cell(normalize(self.norm, y, real), initial_state=state)[0]
        return self.merge(y, read, source, source_real, real)

    def merge(
        self, y: Tensor, read: Tensor, source: list[Tensor], source_real: Tensor, real: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        y, weights = y + self.drop(read) if self.residual else self.drop(read), None
        if self.attention:
            context, weights = self.attention(y, source, source_real, real)
            y = y + self.drop(context)
        return self.feed_forward(y, real) if self.feed_forward else y, weights
