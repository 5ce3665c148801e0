"""Merges a model's attention over pieces into attention over the words of the message."""

from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from translator_core.engine import Hypothesis, Span
from translator_core.text.draft import Draft
from translator_core.text.spans import overlaps, shares
from translator_core.text.traced import Traced
from translator_core.translation import Alignment

WORDS = regex.compile(r"(?i:(?:[cdjlmnst]|\pL{0,5}qu)'(?=\pL))|\w++(?:'\w++|(?<=\d)[.,:]\d++)*+|[.!?]++|\S")
_CHARACTERS = regex.compile(r"\S")


def align(draft: Draft, hypothesis: Hypothesis, output: Traced, by_character: bool = False) -> Alignment:
    """`output` is `hypothesis.text` after edits. Its spans are the alignment's target spans."""
    units = _CHARACTERS if by_character else WORDS
    sentence = draft.piece.sentence
    source = [sentence.origin(*unit.span()) for unit in units.finditer(sentence.text)]
    target = [unit.span() for unit in units.finditer(output.text)]
    attention = hypothesis.attention
    if attention is None or not attention.weights.size:
        return in_order(source, target)
    read = shares([draft.text.origin(*span) for span in attention.source_spans], source)
    written = overlaps([output.origin(*span) for span in target], attention.target_spans)
    weights = written @ attention.weights @ read
    unaligned = weights.sum(axis=1) < 1e-6
    if unaligned.any():
        weights[unaligned] = in_order(source, target).weights[unaligned]
    return Alignment(source, target, weights / weights.sum(axis=1, keepdims=True))


def in_order(source: Sequence[Span], target: Sequence[Span]) -> Alignment:
    """The guess for when there is no attention: words keep their order."""
    weights = np.zeros((len(target), len(source)), np.float32)
    rows = np.arange(len(target))
    weights[rows, ((rows + 0.5) * len(source) / max(len(target), 1)).astype(int)] = 1
    return Alignment(source, target, weights)


def share(alignment: Alignment, span: Span) -> NDArray[np.float32]:
    """For each target word, how much of its attention fell on `span` of the message."""
    return alignment.weights @ overlaps(alignment.source_spans, [span])[:, 0]


def matching_words(alignment: Alignment, text: str, span: Span) -> list[Span]:
    """The words of `text` that translate `span`: at least one, with no gap of a single word."""
    is_word = [text[start] not in ".,;:!?" for start, _ in alignment.target_spans]
    shares = np.where(is_word, share(alignment, span), -1)
    chosen = shares >= min(0.5, shares.max())
    chosen[1:-1] |= chosen[:-2] & chosen[2:]
    return [word for word, is_chosen in zip(alignment.target_spans, chosen, strict=True) if is_chosen]
