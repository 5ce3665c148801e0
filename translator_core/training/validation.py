"""Scores the network in training on the pairs held out."""

from collections.abc import Sequence
from itertools import zip_longest
from random import Random

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from sacrebleu.metrics import CHRF

from translator_core.network.layers import Tensor
from translator_core.network.network import Network
from translator_core.runtime.vocabulary import END, PAD, START, Vocabulary
from translator_core.training.batches import padded
from translator_core.training.examples import ExampleMaker, Lesson
from translator_core.training.loss import translation_loss

BATCH = 64


class Validator:
    def __init__(
        self,
        network: Network,
        vocabulary: Vocabulary,
        lessons: Sequence[Lesson],
        batches: Sequence[Sequence[NDArray]],
        references: Sequence[Sequence[str]],
    ) -> None:
        """`batches` hold the sources and targets of `lessons` in order. Each has one reference or more."""
        self.lessons, self._vocabulary, self._batches = lessons, vocabulary, batches
        self._chrf = CHRF(references=list(zip_longest(*references)))
        signature = [tf.TensorSpec((None, None, *side.shape[2:]), side.dtype) for side in batches[0]]

        @tf.function(input_signature=signature, autograph=False)
        def run(source: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
            return *translation_loss(network, source, target, training=False)[:2], greedy(network, source)

        self._run = run

    def __call__(self) -> tuple[float, float, list[str]]:
        """Cross-entropy per target token, chrF, and the translations of `lessons`."""
        losses, tokens, batches = zip(*(self._run(*batch) for batch in self._batches), strict=True)
        outputs = [self._vocabulary.decode(ids) for batch in batches for ids in batch.numpy().tolist()]
        return float(np.sum(losses) / np.sum(tokens)), self._chrf.corpus_score(outputs, None).score, outputs


def translation_validator(network: Network, maker: ExampleMaker, lessons: Sequence[Lesson]) -> Validator:
    lessons, chance = sorted(lessons, key=lambda lesson: len(lesson.source)), Random(0)
    examples = [maker.plain(lesson, chance) for lesson in lessons]
    batches = [
        [padded(side) for side in zip(*examples[first : first + BATCH], strict=True)]
        for first in range(0, len(examples), BATCH)
    ]
    return Validator(network, maker.vocabulary, lessons, batches, [[lesson.target] for lesson in lessons])


def greedy(network: Network, source: Tensor) -> Tensor:
    """Output ids [B, T], in Keras: compiling the network for every check would take too long."""
    config, count = network.config, tf.shape(source)[0]
    sources, start = network.encode(source)
    zeros = [tf.zeros((count, config.width), network.compute_dtype)] * config.state_parts

    def step(ids: Tensor, ended: Tensor, states: list) -> tuple[Tensor, Tensor, list]:
        y, new_states = network.embed(ids[:, -1]), []
        for block, prepared, state in zip(network.decoder, sources, states, strict=True):
            y, _, state = block.step(y, state, prepared)
            new_states.append(list(state))
        best = tf.argmax(network.logits(network.decoder_norm(y)), axis=-1, output_type=tf.int32)
        return tf.concat([ids, tf.where(ended, PAD, best)[:, None]], 1), ended | (best == END), new_states

    first = (tf.fill((count, 1), START), tf.fill((count,), False), [list(start or zeros)] * len(sources))
    return tf.while_loop(
        lambda _ids, ended, _states: ~tf.reduce_all(ended),
        step,
        first,
        shape_invariants=tf.nest.map_structure(lambda x: tf.TensorShape(_open_shape(x)), first),
        maximum_iterations=2 * tf.shape(source)[1] + 10,
    )[0]


def _open_shape(x: Tensor) -> list[int | None]:
    return [None, None] if x.dtype == tf.int32 else [None, *x.shape[1:]]
