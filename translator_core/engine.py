"""The seam between text handling and whatever runs a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Formality = Literal["informal", "formal"]
Span = tuple[int, int]
"""Start and end in code points, as in a slice."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """One clean sentence: NFKC, straight quotes, single spaces, no line break."""

    text: str
    source: str
    target: str
    formality: Formality = "informal"


@dataclass(frozen=True, slots=True)
class Attention:
    """Where the model looked for each piece that it wrote. Tags and the end token are left out."""

    source_spans: Sequence[Span]
    target_spans: Sequence[Span]
    weights: NDArray[np.float32]  # [target pieces, source pieces]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    score: float  # mean log-probability of a token
    finished: bool  # false if the length cap stopped it
    attention: Attention | None  # none for a network without attention


def length_limit(source_tokens: int) -> int:
    """An output that reaches this many tokens has run away, and is stopped."""
    return 2 * source_tokens + 10


class Engine(Protocol):
    """Turns clean sentences into hypotheses. Safe to call from several threads."""

    @property
    def version(self) -> str:
        """The model's name and a digest of its files, such as `word@3fa1c2d4`."""

    @property
    def directions(self) -> Sequence[tuple[str, str]]: ...

    @property
    def unit(self) -> str:
        """`char` if the model reads characters."""

    @property
    def placeholders(self) -> str:
        """The characters that the model copies from source to output, in the order to use them."""

    def has_formality(self, target: str) -> bool: ...

    def fullness(self, text: str) -> float:
        """The length of `text` over the longest sentence that the model was trained on."""

    def translate(self, sentences: Sequence[Sentence], beam: int) -> list[list[Hypothesis]]:
        """For each sentence up to `beam` hypotheses, the best first. Directions may be mixed."""
