"""Relates two ways of cutting the same text, such as pieces and words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from translator_core.engine import Span


def overlaps(rows: Sequence[Span], columns: Sequence[Span]) -> NDArray[np.float32]:
    """1 where two spans overlap, 0 elsewhere."""
    a, b = np.array(rows, np.int32).reshape(-1, 2), np.array(columns, np.int32).reshape(-1, 2)
    return ((a[:, :1] < b[:, 1]) & (b[:, 0] < a[:, 1:])).astype(np.float32)


def shares(rows: Sequence[Span], columns: Sequence[Span]) -> NDArray[np.float32]:
    """Each row divided equally among the columns that it overlaps."""
    matrix = overlaps(rows, columns)
    return matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
