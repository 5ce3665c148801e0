"""What can be seen to be wrong with a model's output, without knowing the right one."""

import re
from collections import Counter
from enum import IntFlag

import numpy as np
import regex

from translator_core.engine import Attention, Hypothesis
from translator_core.text.conventions import conventions, whole_words
from translator_core.text.draft import Draft
from translator_core.text.lexicon import WORD
from translator_core.text.names import find_names
from translator_core.text.numbers import numbers_differ


class Fault(IntFlag):
    """In rising order of harm, so that the smaller of two combinations is the lesser evil."""

    NONE = 0
    OMISSION = 1
    NEGATION = 2
    NAME = 4
    NUMBER = 8
    TERM = 16
    INVENTION = 32
    SPAN = 64


_JUNK = regex.compile(r"[\p{Co}\p{Cc}\p{Zl}\p{Zp}\ufffd⁇]|<unk>")
_ECHO = regex.compile(r"\b(\pL++(?: \pL++){0,3}?)(?:[ ,.!?]++\1\b)++")
_STRETCH = regex.compile(r"(\pL{1,5}?)\1\1")
_WIDE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")
_IGNORED_CHARACTERS = 22
_IGNORED_WEIGHT = 0.25


def faults(draft: Draft, hypothesis: Hypothesis) -> Fault:
    piece, source, output = draft.piece, draft.text.text, hypothesis.text
    found = Fault.NONE
    if draft.slots:
        if sorted(map(draft.span_of, draft.stand_in_pattern.findall(output))) != sorted(draft.slots.values()):
            found |= Fault.SPAN
        source, output = draft.stand_in_pattern.sub("_", source), draft.stand_in_pattern.sub("_", output)
    wanted = Counter(term for span, term in draft.terms.items() if span not in draft.slots.values())
    if any(len(_term_pattern(term).findall(output)) < count for term, count in wanted.items()):
        found |= Fault.TERM
    if not hypothesis.finished or _is_invented(source.lower(), output.lower()):
        found |= Fault.INVENTION
    if numbers_differ(source, piece.source, output, piece.target):
        found |= Fault.NUMBER
    if any(source[start:end] not in output for start, end in find_names(source, piece.source)):
        found |= Fault.NAME
    if _loses_negation(source, piece.source, output, piece.target):
        found |= Fault.NEGATION
    if 2 * _length(output) + 12 < _length(source) or _ignores_a_clause(hypothesis.attention):
        found |= Fault.OMISSION
    return found


def _term_pattern(term: str) -> re.Pattern[str]:
    """The term as written, or with a capital to open a sentence."""
    return re.compile(rf"(?<!\w)(?:{re.escape(term)}|^{re.escape(term[0].upper() + term[1:])})(?!\w)")


def _is_invented(source: str, output: str) -> bool:
    if _length(output) > 2 * _length(source) + 16 or _JUNK.search(output):
        return True
    if WORD.search(source) and not WORD.search(output):
        return True
    if _STRETCH.search(output) and not _STRETCH.search(source):
        return True
    # "nous nous" and "that that" are grammar; anything longer is a stutter.
    stutters = any(len(echo[0]) > 9 or len(echo[0]) + 2 >= len(output) for echo in _ECHO.finditer(output))
    if stutters and not _ECHO.search(source):
        return True
    return _most_repeated(output, letters=4) > _most_repeated(source, letters=1) + 2


def _most_repeated(text: str, letters: int) -> int:
    return max(Counter(word for word in WORD.findall(text) if len(word) >= letters).values(), default=0)


def _length(text: str) -> int:
    return len(text) + (0 if text.isascii() else 2 * len(_WIDE.findall(text)))


def _loses_negation(source: str, source_language: str, output: str, output_language: str) -> bool:
    target = conventions(output_language)
    return bool(
        target.negative_sense
        and whole_words(conventions(source_language).negation).search(source)
        and not whole_words(target.negation + target.negative_sense).search(output)
    )


def _ignores_a_clause(attention: Attention | None) -> bool:
    """Whether the model never looked at some long stretch of the source."""
    if attention is None:
        return False
    ignored = 0
    seen = np.sum(attention.weights, axis=0).tolist()
    for (start, end), weight in zip(attention.source_spans, seen, strict=True):
        ignored = ignored + end - start + (end - start > 1) if weight < _IGNORED_WEIGHT else 0
        if ignored > _IGNORED_CHARACTERS:
            return True
    return False
