"""Which words of the source each word of a translation came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from translator_core import Alignment, Translation
from translator_core.engine import Span
from translator_core.text.alignment import WORDS

FAINTEST = 0.3  # of the strongest word's attention


@dataclass(frozen=True, slots=True)
class Source:
    start: int
    end: int
    strength: float  # 1 for the strongest


@dataclass(frozen=True, slots=True)
class Link:
    start: int
    end: int
    sources: list[Source]


def links(translation: Translation) -> list[Link]:
    return [link for alignment in translation.alignments for link in _sentence(translation, alignment)]


def _sentence(translation: Translation, alignment: Alignment) -> Iterator[Link]:
    if not alignment.weights.size:
        return
    sources, read = _words(translation.source_text, alignment.source_spans)
    targets, written = _words(translation.text, alignment.target_spans)
    weights = np.add.reduceat(np.add.reduceat(alignment.weights, written), read, axis=1)
    for (start, end), row in zip(targets, weights / weights.max(axis=1, keepdims=True), strict=True):
        if any(map(str.isalnum, translation.text[start:end])):
            strong = np.flatnonzero(row >= FAINTEST)
            yield Link(start, end, [Source(*sources[at], round(float(row[at]), 2)) for at in strong])


def _words(text: str, spans: Sequence[Span]) -> tuple[list[Span], NDArray[np.intp]]:
    """A character model's spans joined into words, and the position of each word's first span."""
    words: list[Span] = []
    firsts: list[int] = []
    reach = 0
    for position, (start, end) in enumerate(spans):
        if words and start < reach:
            words[-1] = words[-1][0], max(end, words[-1][1])
        else:
            words.append((start, end))
            firsts.append(position)
            ahead = WORDS.match(text[start : spans[-1][1]].replace("’", "'"))
            reach = start + ahead.end() if ahead else end
        reach = max(reach, end)
    return words, np.array(firsts)
