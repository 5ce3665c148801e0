"""The encoder-decoder, and its weights by the names that a model folder uses."""

from collections.abc import Iterator, Mapping
from typing import Self

import keras
import numpy as np
from keras import layers, ops
from numpy.typing import NDArray

from translator_core.errors import ModelError
from translator_core.network.layers import (
    DecoderBlock,
    EncoderBlock,
    RecurrentMixer,
    SelfAttention,
    Tensor,
    as_rows,
    as_sentences,
    normalization,
    normalize,
)
from translator_core.runtime.config import NetworkConfig
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.vocabulary import END, PAD


class Network(keras.Model):
    def __init__(self, config: NetworkConfig, dropout: float = 0.0) -> None:
        super().__init__(name="network")
        self.config = config
        self.embedding = self.add_weight(
            shape=(config.vocabulary, config.width),
            initializer=keras.initializers.RandomNormal(stddev=config.width**-0.5),
            name="embedding",
        )
        self.output_bias = self.add_weight(
            shape=(config.vocabulary,), initializer="zeros", name="output_bias"
        )
        mixers = [RecurrentMixer] * config.recurrent_layers + [SelfAttention] * config.self_attention_layers
        self.encoder = [EncoderBlock(config, mixer(config), dropout) for mixer in mixers]
        self.decoder = [DecoderBlock(config, dropout) for _ in range(config.decoder_layers)]
        self.encoder_norm = normalization(config, "encoder_norm")
        self.decoder_norm = normalization(config, "decoder_norm")
        self.drop = layers.Dropout(dropout)
        self.projection = layers.Dense(config.width, name="projection") if config.image_features else None
        ids, patches = np.full((1, 2), END), np.zeros((1, 2, config.image_features), np.float32)
        self((patches if self.projection else ids, ids))  # creates every weight

    def build(self, *_: object) -> None:
        pass

    def call(self, inputs: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor | None]:
        """Teacher forcing on source ids [B, S] and previous target ids [B, T].

        Returns features [B, T, D] for `logits`, and the last block's attention [B, H, T, S].
        """
        source, previous = inputs
        real = ops.not_equal(previous, PAD)
        sources, start = self.encode(source)
        y, weights = self.embed(previous), None
        for block, prepared in zip(self.decoder, sources, strict=True):
            y, weights = block(y, start, prepared, real)
        return as_sentences(normalize(self.decoder_norm, y, real), real), weights

    def encode(self, source: Tensor) -> tuple[list[list[Tensor]], list[Tensor] | None]:
        """What each decoder block attends to, and the state that it starts from in a classic network."""
        if self.projection:
            real, x = ops.ones(ops.shape(source)[:2], "bool"), self.project(as_rows(source))
        else:
            real, x = ops.not_equal(source, PAD), self.embed(source)
        start = None
        for block in self.encoder:
            x, state = block(x, real)
            start = state or start
        return self.prepare(x, real), start

    def embed(self, ids: Tensor) -> Tensor:
        return self.drop(ops.take(self.embedding, ops.reshape(ids, (-1,)), axis=0) * self.config.width**0.5)

    def project(self, patches: Tensor) -> Tensor:
        assert self.projection
        return self.drop(self.projection(patches))

    def prepare(self, x: Tensor, real: Tensor) -> list[list[Tensor]]:
        """What each decoder block attends to, from the encoder's output."""
        if not self.config.attention_width:
            return [[] for _ in self.decoder]
        memory = normalize(self.encoder_norm, x, real)
        return [block.attention.prepare(memory, real) for block in self.decoder if block.attention]

    def logits(self, features: Tensor) -> Tensor:
        embedding, bias = (ops.cast(weight, features.dtype) for weight in (self.embedding, self.output_bias))
        return ops.matmul(features, ops.transpose(embedding)) + bias

    def named_weights(self) -> dict[str, keras.Variable]:
        named = {"embedding": self.embedding, "output_bias": self.output_bias}
        for name, stack in (("encoder", self.encoder), ("decoder", self.decoder)):
            for index, block in enumerate(stack):
                named.update(_named(block, f"{name}.{index}"))
        for layer in filter(None, (self.projection, self.encoder_norm, self.decoder_norm)):
            named.update(_named(layer, layer.name))
        return named

    def arrays(self) -> dict[str, NDArray]:
        """The weights, as `ModelFolder.write` takes them."""
        return {name: weight.numpy() for name, weight in self.named_weights().items()}

    def assign(self, arrays: Mapping[str, NDArray]) -> None:
        for name, weight in self.named_weights().items():
            if name not in arrays or arrays[name].shape != tuple(weight.shape):
                raise ModelError(f"The weights do not match model.json: no {name} of shape {weight.shape}.")
            weight.assign(arrays[name])

    @classmethod
    def load(cls, folder: ModelFolder, dropout: float = 0.0) -> Self:
        network = cls(folder.config.network, dropout)
        network.assign(folder.weights())
        return network


def _named(layer: layers.Layer, prefix: str) -> Iterator[tuple[str, keras.Variable]]:
    sublayers = [] if isinstance(layer, layers.RNN) else layer._flatten_layers(False, recursive=False)
    inherited: set[int] = set()
    for sublayer in sublayers:
        inherited.update(map(id, sublayer.weights))
        yield from _named(sublayer, f"{prefix}.{sublayer.name}")
    yield from (
        (f"{prefix}.{weight.name}", weight) for weight in layer.weights if id(weight) not in inherited
    )
