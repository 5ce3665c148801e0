"""A network with its optimizer, and the training step."""

from collections.abc import Iterator, Mapping

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from translator_core.network.layers import Tensor
from translator_core.network.network import Network
from translator_core.runtime.config import ModelConfig
from translator_core.training import hardware
from translator_core.training.alignment import Aligner
from translator_core.training.loss import alignment_loss, translation_loss

GUIDANCE = 0.3  # the weight of the alignment loss
CLIP_NORM = 1.0
WARMUP_STEPS = 40
DECAY_SHARE = 0.7


class Muon(keras.optimizers.Muon):
    """Orthogonalizes in bfloat16 where that pays, which is as exact as the method needs."""

    def zeropower_via_newtonschulz5(self, x: Tensor, steps: int) -> Tensor:
        tall = x.shape[0] > x.shape[1]
        x = tf.math.l2_normalize(tf.transpose(x) if tall else x)
        x = tf.cast(x, tf.bfloat16) if hardware.bfloat16_pays() else x
        identity = tf.eye(x.shape[0], dtype=x.dtype)
        for _ in range(steps):
            square = tf.matmul(x, x, transpose_b=True)
            x = (self.muon_a * identity + square @ (self.muon_b * identity + self.muon_c * square)) @ x
        return tf.cast(tf.transpose(x) if tall else x, tf.float32)


def schedule(step: int, progress: float) -> float:
    """The share of the peak learning rate: a warm-up, a plateau, then a line down to nothing at the end."""
    return min((step + 1) / WARMUP_STEPS, 1, (1 - progress) / DECAY_SHARE + 0.01)


class Trainer:
    def __init__(self, config: ModelConfig, dropout: float, batch_tokens: int, adam: bool = False) -> None:
        """Muon trains the matrices, unless the network is a classic one or `adam` is set."""
        self._head, self._batch_tokens = config.drawn_head, batch_tokens
        self.strategy = hardware.strategy()
        with self.strategy.scope(), hardware.fastest_precision():
            self.network = Network(config.network, dropout)
            self.optimizer = _optimizer(adam or config.network.classic)
            self.optimizer.build(self.network.trainable_variables)

    def steps(self, batches: tf.data.Dataset, aligner: Aligner | None) -> Iterator[tuple[float, int, int]]:
        """Takes a step for each item, and yields its summed loss, target tokens and sentences."""
        if aligner:
            batches = batches.map(lambda *ids: (*ids, _guide(aligner, *ids)))
        stream = iter(self.strategy.distribute_datasets_from_function(lambda _: batches.prefetch(2)))

        @tf.function(autograph=False)
        def step(stream: Iterator) -> list[Tensor]:
            totals = self.strategy.run(self._step, next(stream))
            return [self.strategy.reduce("sum", total, axis=None) for total in totals]

        while True:
            loss, tokens, sentences = step(stream)
            yield float(loss), int(tokens), int(sentences)

    def _step(self, source: Tensor, target: Tensor, guide: Tensor | None = None) -> list[Tensor]:
        with tf.GradientTape() as tape:
            loss, tokens, attention = translation_loss(self.network, source, target, training=True)
            total = loss
            if guide is not None and attention is not None:
                total += GUIDANCE * alignment_loss(attention[:, self._head], guide)
        variables = self.network.trainable_variables
        # A fixed divisor weighs all tokens alike, whichever batch or device they are in.
        scale = 1 / (self._batch_tokens * self.strategy.num_replicas_in_sync)
        gradients = tape.gradient(total, variables, output_gradients=tf.constant(scale))
        self.optimizer.apply(list(map(tf.convert_to_tensor, gradients)), variables)
        return [loss, tokens, tf.shape(source)[0]]

    def state(self) -> dict[str, NDArray]:
        return {name: np.asarray(variable) for name, variable in self._variables().items()}

    def restore(self, state: Mapping[str, NDArray]) -> None:
        for name, variable in self._variables().items():
            variable.assign(state[name])

    def _variables(self) -> dict[str, keras.Variable]:
        slots = {f"optimizer.{index}": variable for index, variable in enumerate(self.optimizer.variables)}
        return self.network.named_weights() | slots


def _optimizer(adam: bool) -> keras.Optimizer:
    if adam:
        return keras.optimizers.Adam(global_clipnorm=CLIP_NORM)
    return Muon(
        global_clipnorm=CLIP_NORM,
        weight_decay=0.05,
        adam_weight_decay=None,
        adam_beta_2=0.98,
        exclude_layers=["bias", "score"],
    )


def _guide(aligner: Aligner, source: Tensor, target: Tensor) -> Tensor:
    return tf.ensure_shape(tf.numpy_function(aligner.guide, [source, target], tf.float32), (None, None, None))
