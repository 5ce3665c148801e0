"""The tf.data pipeline: a stream of examples into batches of like length."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from translator_core.runtime.vocabulary import PAD
from translator_core.training.examples import Example

CHUNK = 256  # examples cross from Python in chunks, as each crossing is slow
BUCKET_GROWTH = 1.15


def bucketed(examples: Iterable[Example], batch_tokens: int, max_tokens: int) -> tf.data.Dataset:
    """One pass of source and target ids, in batches of about `batch_tokens` positions on the longer side."""
    stream = (example for example in examples if max(map(len, example)) <= max_tokens)

    def next_chunk() -> tuple[NDArray, NDArray]:
        chunk = list(islice(stream, CHUNK))
        return padded([example.source for example in chunk]), padded([example.target for example in chunk])

    def pull(_: tf.Tensor) -> tuple[tf.Tensor, ...]:
        sides = tf.numpy_function(next_chunk, [], [tf.int32] * 2)
        return tuple(tf.ensure_shape(side, (None, None)) for side in sides)

    widths = _bucket_widths(max_tokens)
    # Not `from_generator`, which retunes malloc so that every step faults its memory in afresh.
    return (
        tf.data.Dataset.counter()
        .map(pull)
        .take_while(lambda source, _: tf.size(source) > 0)
        .map(lambda source, target: (source, target, tf.maximum(_lengths(source), _lengths(target))))
        .unbatch()
        .bucket_by_sequence_length(
            lambda source, target, length: length,
            bucket_boundaries=[width + 1 for width in widths[:-1]],
            bucket_batch_sizes=[max(1, batch_tokens // width) for width in widths],
        )
        .map(lambda source, target, _: (_trimmed(source), _trimmed(target)))
    )


def padded(rows: Sequence[list[int]]) -> NDArray[np.int32]:
    longest = max(map(len, rows), default=0)
    return np.array([row + [PAD] * (longest - len(row)) for row in rows], np.int32, ndmin=2)


def _bucket_widths(max_tokens: int) -> list[int]:
    widths = [8]
    while widths[-1] < max_tokens:
        widths.append(max(widths[-1] + 1, int(widths[-1] * BUCKET_GROWTH)))
    return widths


def _lengths(ids: tf.Tensor) -> tf.Tensor:
    return tf.math.count_nonzero(ids, axis=1, dtype=tf.int32)


def _trimmed(ids: tf.Tensor) -> tf.Tensor:
    return ids[:, : tf.reduce_max(_lengths(ids))]
