"""Tells the language of chat text: CLD2's guess, weighed with the evidence of our own word lists.

The weights were fitted on short chat lines and on training corpora.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache

import pycld2
import regex

from translator_core.text.conventions import LANGUAGES, conventions
from translator_core.text.lexicon import WORD, lexicon, listed_languages
from translator_core.text.spelling import unstretched

Scores = Mapping[str, float]
"""A log-likelihood, up to a constant, for each language worth considering."""

# Head starts, in the units of `Scores`.
EXPECTED = 1.0
HINTED = 4.0
STATED = 7.0
LONE_WORD_IN_TARGET = -1.6
_INSTALLED = 1.5
_REST_OF_MESSAGE = 3.0
_GUESSED = 1.5
_RELIABLY_GUESSED = 2.5
_OTHER_SCRIPT = 12.0
_TYPOGRAPHY = 2.0
_OWN_WORD = 3.25
_SHARED_WORD = 2.25

_SPACED_ENDING = regex.compile(r"\w [?!]")
_LATIN = regex.compile(r"\p{Latin}")
_MOST_WORDS = 60
_MOST_LETTERS = 40
_BORROWED_COUNT = 2
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "un": "und"}
_COMMON_WORDS = [(code, words) for code in LANGUAGES if (words := conventions(code).common_words)]


def score(text: str, installed: Collection[str]) -> Scores:
    words = _telling_words(text)
    lowered = [word.lower() for word in words]
    scores = dict.fromkeys(installed, _INSTALLED)
    guess, confidence = _guess(" ".join(lowered))
    if not is_mostly_latin(words):
        scores[guess] = scores.get(guess, 0.0) + _OTHER_SCRIPT
    elif guess in installed or (guess != "und" and (len(words) > 2 or not text.isascii())):
        # On a word or two of plain letters, CLD2 names almost any language.
        scores[guess] = scores.get(guess, 0.0) + confidence
    for language, evidence in _common_word_evidence(lowered, installed):
        scores[language] = scores.get(language, 0.0) + evidence
    if _SPACED_ENDING.search(text):
        for language in scores:
            scores[language] += _TYPOGRAPHY * bool(conventions(language).spaced_punctuation)
    for position, word in enumerate(words):
        # A capitalised word is often a name, which belongs to no language.
        weight = 0.25 if position and word.istitle() else 1.0
        for language, evidence in _evidence(word[:_MOST_LETTERS].lower()).items():
            if language in scores:
                scores[language] += weight * evidence
    return scores


def choose(sentences: Sequence[Scores], head_starts: Scores) -> tuple[str, list[str]]:
    """The language of a message and of each of its sentences. A doubtful sentence follows the others."""
    totals: dict[str, float] = {}
    for scores in sentences:
        lowest = min(scores.values())
        for language, value in scores.items():
            totals[language] = totals.get(language, 0.0) + value - lowest
    overall = max(totals, key=lambda language: totals[language] + head_starts.get(language, 0.0))
    if len(sentences) == 1:
        return overall, [overall]
    lead = {overall: max(_REST_OF_MESSAGE, head_starts.get(overall, 0.0))}
    return overall, [max(scores, key=lambda code: scores[code] + lead.get(code, 0.0)) for scores in sentences]


def is_mostly_latin(words: Sequence[str]) -> bool:
    """Or has enough Latin words that the others are more likely a quotation or a name."""
    latin = [word for word in words if _LATIN.match(word)]
    if len(latin) == 1 and len(words) == 2:
        return any(lexicon(code).is_common_word(latin[0]) for code in listed_languages())
    return len(latin) == len(words) or (len(latin) >= 2 and 4 * len(latin) >= len(words))


def _telling_words(text: str) -> list[str]:
    """The words in the sentence's main script: the others are quotations."""
    words = list(dict.fromkeys(WORD.findall(text)))[:_MOST_WORDS]
    if text.isascii():
        return words
    latin = is_mostly_latin(words)
    return [word for word in words if (_LATIN.match(word) is not None) == latin]


def _guess(words: str) -> tuple[str, float]:
    is_reliable, _, guesses = pycld2.detect(words, isPlainText=True)
    if not is_reliable:
        guesses = pycld2.detect(words, isPlainText=True, bestEffort=True)[2]
    code = guesses[0][1]
    return _ISO_CODES.get(
        code, "und" if "-" in code else code
    ), _RELIABLY_GUESSED if is_reliable else _GUESSED


def _common_word_evidence(words: Sequence[str], installed: Collection[str]) -> Iterator[tuple[str, float]]:
    """A language that no model has is only suspected on a word that is not also one of ours."""
    for language, common in _COMMON_WORDS:
        hits = common.intersection(words)
        own = len(hits & _foreign_words())
        if own or language in installed:
            yield language, _OWN_WORD * own + _SHARED_WORD * (len(hits) - own)


@cache
def _foreign_words() -> frozenset[str]:
    """The common words of other languages that ours lack, or have barely borrowed: "ciao"."""
    return frozenset(
        word
        for _, common in _COMMON_WORDS
        for word in common
        if all(
            lexicon(code).counts.get(word, 0) <= _BORROWED_COUNT * (len(word) > 3)
            for code in listed_languages()
        )
    )


@lru_cache(maxsize=4096)
def _evidence(word: str) -> Scores:
    """How much likelier the word makes each language that has word counts than one that has none."""
    lists = {code: lexicon(code) for code in listed_languages()}
    counts = {
        code: words.count(word) or words.count(unstretched(word, words)) for code, words in lists.items()
    }
    most = max(counts.values())
    if not most or (word in _foreign_words() and most <= _BORROWED_COUNT):
        looks = {code: words.resemblance(word) for code, words in lists.items()}
        return {
            code: -1 - 0.5 * min(words.oddness(word), 4) - 0.4 * min(max(looks.values()) - looks[code], 8)
            for code, words in lists.items()
        }
    # Short words exist in many languages; a long or common one is better evidence.
    known = 0.6 * min(len(word), 7) + 0.2 * math.log(most) - 1
    return {
        code: known + 0.9 * math.log((count + 0.1) / (most + 0.1)) - 2.5 * (not count and not word.isascii())
        for code, count in counts.items()
    }
