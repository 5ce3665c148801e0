"""Lets a trained model learn to copy placeholders and bytes that it has never met."""

from collections.abc import Mapping, Set

import numpy as np
from numpy.typing import NDArray

from translator_core.runtime.vocabulary import PLACEHOLDERS, UNKNOWN, Vocabulary

ALIKE = 0.97  # the cosine from which two embeddings count as one


def told_apart(weights: Mapping[str, NDArray], vocabulary: Vocabulary, used: Set[int]) -> dict[str, NDArray]:
    """The weights, with a start of its own for each such piece in `used`.

    Training drives all pieces that never occur to one embedding, the unknown piece's. Parting them from
    there takes longer than a continued run lasts, so each starts as a new relative of those already learnt.
    """
    embedding, bias = weights["embedding"].copy(), weights["output_bias"].copy()
    directions = embedding / np.linalg.norm(embedding, axis=1, keepdims=True)
    unseen = directions @ directions[UNKNOWN] > ALIKE
    pieces, chance = vocabulary.pieces, np.random.default_rng(0)
    placeholders = pieces.piece_to_id(list(PLACEHOLDERS))
    for family in (placeholders, list(filter(pieces.is_byte, range(len(vocabulary))))):
        known = [piece for piece in family if not unseen[piece]]
        if len(known) < 2:
            continue
        centre = embedding[known].mean(axis=0)
        spread = np.linalg.norm(embedding[known] - centre, axis=1).mean()
        for piece in family:
            if unseen[piece] and piece in used:
                # A blend of real embeddings lies where the network already tells pieces apart.
                offset = chance.standard_normal(len(embedding)) @ (embedding - embedding.mean(axis=0))
                embedding[piece] = centre + offset * spread / np.linalg.norm(offset)
                bias[piece] = bias[known].mean()
    return {**weights, "embedding": embedding, "output_bias": bias}
