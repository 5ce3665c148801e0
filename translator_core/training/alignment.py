"""Word alignments by IBM model 2, towards which one attention head is trained (Garg et al., 2019).

As in fast_align (Dyer et al., 2013), a word is expected near the diagonal.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from translator_core.runtime.vocabulary import END, Vocabulary

SAMPLE_CELLS = 6_000_000  # source and target positions that meet, in the batches that the lexicon learns from
TABLE_BITS = 22
ROUNDS = 4
TENSION = 4.0
UNALIGNED = 3e-4  # the likelihood of a word that has no source

Ids = NDArray[np.int32]


class Aligner:
    """Its lexicon is a hash table, so memory does not grow with the vocabulary."""

    def __init__(
        self, vocabulary: Vocabulary, by_character: bool, batches: Iterable[tuple[Ids, Ids]]
    ) -> None:
        ids = range(len(vocabulary))
        self._is_text = np.array([i > END and not vocabulary.pieces.is_control(i) for i in ids])
        self._codes = np.random.default_rng(0).integers(1 << 32, size=len(vocabulary))
        self._space = vocabulary.pieces.piece_to_id("▁") if by_character else None
        sample, cells = [], 0
        for source, target in batches:
            sample.append(self._cells(source, target))
            if (cells := cells + sample[-1][0].size) > SAMPLE_CELLS:
                break
        self._lexicon = np.full(1 << TABLE_BITS, 0.01, np.float32)
        for _ in range(ROUNDS):
            self._reestimate(sample)

    def guide(self, source: Ids, target: Ids) -> NDArray[np.float32]:
        """[B, T, S]: where each target token should look. A token with no clear source gets little weight."""
        pairs, _, prior = self._cells(source, target)
        return self._posterior(pairs, prior)

    def _posterior(self, pairs: Ids, prior: NDArray) -> NDArray[np.float32]:
        likelihood = self._lexicon[pairs] * prior
        return likelihood / (likelihood.sum(axis=-1, keepdims=True) + UNALIGNED)

    def _reestimate(self, sample: list[tuple[Ids, Ids, NDArray]]) -> None:
        pairs = np.concatenate([each.ravel() for each, _, _ in sample])
        sources = np.concatenate([np.broadcast_to(words, each.shape).ravel() for each, words, _ in sample])
        counts = np.concatenate([self._posterior(each, prior).ravel() for each, _, prior in sample])
        together, alone = np.bincount(pairs, counts), np.bincount(sources, counts)
        self._lexicon[:] = 0
        # The added count keeps a rare word from claiming everything around it.
        self._lexicon[pairs] = np.minimum(together[pairs] / (alone[sources] + 2), 1)

    def _cells(self, source: Ids, target: Ids) -> tuple[Ids, Ids, NDArray[np.float32]]:
        """The slots of each word pair [B, T, S] and source word [B, 1, S], and the diagonal prior."""
        source_words = (self._words(source) + self._codes[source[:, :1]])[
            :, None
        ]  # the tag tells the language
        pairs = _slot(source_words * 1_000_003 + self._words(target)[:, :, None])
        in_source, in_target = self._is_text[source], self._is_text[target]
        distance = np.abs(_places(in_target)[:, :, None] - _places(in_source)[:, None])
        prior = np.exp(-TENSION * distance) * in_source[:, None]
        prior *= in_target[:, :, None] / (prior.sum(axis=-1, keepdims=True) + 1e-9)
        return pairs, _slot(source_words), prior

    def _words(self, ids: Ids) -> NDArray[np.int64]:
        """A code for each token. Characters say little alone, so they take the code of their word."""
        codes = self._codes[ids] * self._is_text[ids]
        if self._space is None:
            return codes
        word = np.cumsum((ids == self._space) | ~self._is_text[ids]).reshape(ids.shape)
        return np.bincount(word.ravel(), codes.ravel()).astype(np.int64)[word]


def _slot(codes: NDArray[np.int64]) -> Ids:
    """Fibonacci hashing."""
    return (codes.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - TABLE_BITS)).astype(
        np.int32
    )


def _places(is_text: NDArray[np.bool_]) -> NDArray[np.float32]:
    """How far through its sentence each token is, from 0 to 1."""
    count = np.maximum(is_text.sum(axis=1, keepdims=True), 1)
    return ((is_text.cumsum(axis=1) - 0.5) / count).astype(np.float32)
