"""The training objective."""

from collections.abc import Callable

import tensorflow as tf

from translator_core.network.layers import Tensor
from translator_core.network.network import Network
from translator_core.runtime.vocabulary import PAD, START

SMOOTHING = 0.1


def translation_loss(
    network: Network, source: Tensor, target: Tensor, training: bool
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Teacher forcing. Returns the summed cross-entropy, the number of tokens, and the attention."""
    real = target != PAD
    previous = tf.where(real, tf.pad(target[:, :-1], [[0, 0], [1, 0]], constant_values=START), PAD)
    features, attention = network((source, previous), training=training)
    # The output layer is the costliest, so padding does not go through it.
    positions = tf.where(real)
    logits = network.logits(tf.gather_nd(features, positions))
    return cross_entropy(logits, tf.gather_nd(target, positions)), tf.shape(positions)[0], attention


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The sum over tokens, whose gradient is that of the label-smoothed loss.

    Written out because the stock loss wants float32 and a one-hot matrix, several times the work.
    """
    correct = tf.stack([tf.range(tf.size(labels)), labels], axis=1)

    @tf.custom_gradient
    def loss(logits: Tensor) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        probabilities = tf.nn.softmax(logits)
        chances = tf.cast(tf.gather_nd(probabilities, correct), tf.float32)

        def gradient(upstream: Tensor) -> Tensor:
            peak = tf.fill(tf.shape(labels), tf.cast(1 - SMOOTHING, logits.dtype))
            errors = tf.tensor_scatter_nd_sub(probabilities - SMOOTHING / logits.shape[-1], correct, peak)
            return errors * tf.cast(upstream, logits.dtype)

        return -tf.reduce_sum(tf.math.log(chances + 1e-30)), gradient

    return loss(logits)


def alignment_loss(attention: Tensor, guide: Tensor) -> Tensor:
    """The cross-entropy of one head's weights [B, T, S] against the alignments."""
    return -tf.reduce_sum(guide * tf.math.log(attention + 1e-6))
