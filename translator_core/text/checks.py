"""What can be seen to be wrong with a model's output, without knowing the right one."""

from collections import Counter
from enum import IntFlag, auto

import numpy as np
import regex

from translator_core.engine import Attention, Hypothesis
from translator_core.text.conventions import conventions, whole_words
from translator_core.text.draft import Draft
from translator_core.text.glossary.swapping import missing_terms
from translator_core.text.lexicon import WORD, lexicon
from translator_core.text.names import loses_a_name
from translator_core.text.numbers import numbers_differ


class Fault(IntFlag):
    """In rising order of harm, so that the smaller of two combinations is the lesser evil."""

    NONE = 0
    DOUBT = auto()
    OMISSION = auto()
    NEGATION = auto()
    NAME = auto()
    NUMBER = auto()
    TERM = auto()
    INVENTION = auto()
    SPAN = auto()


_JUNK = regex.compile(r"[\p{Co}\p{Cc}\p{Zl}\p{Zp}\ufffd⁇]|<unk>")
_ECHO = regex.compile(r"\b(\pL++(?: \pL++){0,3}?)(?:[ ,.!?]++\1\b)++")
_STRETCH = regex.compile(r"(\pL{1,5}?)\1\1")
_WIDE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")
_IGNORED_CHARACTERS = 22
_IGNORED_WEIGHT = 0.25
_UNSURE = -0.6


def faults(draft: Draft, hypothesis: Hypothesis) -> Fault:
    piece, source, output = draft.piece, draft.text.text, hypothesis.text
    found = Fault.NONE
    if draft.slots:
        if sorted(map(draft.span_of, draft.stand_in_pattern.findall(output))) != sorted(draft.slots.values()):
            found |= Fault.SPAN
        source, output = draft.stand_in_pattern.sub("_", source), draft.stand_in_pattern.sub("_", output)
    if missing_terms(draft, output):
        found |= Fault.TERM
    if not hypothesis.finished or _is_invented(source.lower(), output.lower()):
        found |= Fault.INVENTION
    if numbers_differ(source, piece.source, output, piece.target):
        found |= Fault.NUMBER
    if loses_a_name(source, piece.source, output):
        found |= Fault.NAME
    if _loses_negation(source, piece.source, output, piece.target):
        found |= Fault.NEGATION
    if 2 * _length(output) + 12 < _length(source) or _ignores_a_clause(hypothesis.attention):
        found |= Fault.OMISSION
    if _coins_a_word(hypothesis, source, piece.target):
        # With no context to go by, a model that is unsure of a word makes one up.
        is_guess = hypothesis.score < _UNSURE and len(WORD.findall(source)) == 1
        found |= Fault.INVENTION if is_guess else Fault.DOUBT
    return found


def _coins_a_word(hypothesis: Hypothesis, source: str, language: str) -> bool:
    """Whether the model pieced together a word that is neither a known one nor a copy."""
    words = lexicon(language)
    if not words or not hypothesis.attention:
        return False
    output = hypothesis.text.lower()
    unknown = {word for word in WORD.findall(output) if word not in words.counts}
    coined = {
        word for word in unknown if word not in source.lower() and word.rstrip("es") not in words.counts
    }
    pieces = (output[start:end] for start, end in hypothesis.attention.target_spans)
    return bool(coined and coined.difference(pieces))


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
    long_words = [word for word in WORD.findall(output) if len(word) > 3]
    is_repetitive = len(long_words) - len(set(long_words)) > 2
    return is_repetitive and _most_repeated(long_words) > _most_repeated(WORD.findall(source)) + 2


def _most_repeated(words: list[str]) -> int:
    return max(Counter(words).values(), default=0)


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
