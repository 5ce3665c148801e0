"""What callers ask of the translator, and what they get back."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from translator_core.engine import Formality, Span

if TYPE_CHECKING:
    from translator_core.text.glossary.terms import Glossary


@dataclass(frozen=True, slots=True)
class Style:
    """A range of code points and the caller's label for it, which comes back on the translated words."""

    start: int
    end: int
    label: Hashable
    verbatim: bool = False  # code, a mention: copied, never translated
    hidden: bool = False  # a spoiler: when in doubt, more is covered rather than less


@dataclass(frozen=True, slots=True)
class Correction:
    """A sentence and its right translation, both as typed. `split_correction` makes them."""

    key: str  # the same for every way of typing the sentence; it includes the target language
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    to: str | None = None  # none: the other language of `pair`
    source: str | None = None  # none: detect it
    pair: tuple[str, str] | None = None  # none: the model's own two languages
    hint: str | None = None  # the writer's usual language, which settles words like "ok"
    formality: Formality = "informal"
    styles: Sequence[Style] = ()
    glossary: "Glossary | None" = None
    corrections: Callable[[str], Correction | None] | None = None  # by key, such as a dict's `get`


class Outcome(StrEnum):
    """In all but the first case, the text comes back unchanged."""

    TRANSLATED = "translated"
    NOTHING_TO_TRANSLATE = "nothing_to_translate"
    ALREADY_IN_TARGET = "already_in_target"
    OTHER_LANGUAGE = "other_language"


@dataclass(frozen=True, slots=True)
class Alignment:
    """One sentence's attention by word (by character for a character model).

    The spans index the whole message and its whole translation.
    """

    source_spans: Sequence[Span]
    target_spans: Sequence[Span]
    weights: NDArray[np.float32]  # [target spans, source spans]; each row sums to 1


@dataclass(frozen=True, slots=True)
class Translation:
    text: str
    source_text: str
    source_language: str
    target_language: str
    outcome: Outcome
    model_version: str
    styles: Sequence[Style] = ()
    alignments: Sequence[Alignment] = field(default=(), compare=False, repr=False)
