"""What is known of each language's grammar. A language with no file is translated without these aids."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import regex

FOLDER = Path(__file__).with_name("languages")

Words = frozenset[str]
Patterns = tuple[str, ...]


@dataclass(frozen=True)
class Conventions:
    thousands: str = " .,"  # what may separate groups of three digits
    spaced_punctuation: str = ""  # marks that take a space before them
    capital_nouns: bool = False
    common_words: Words = frozenset()  # for detection, in a language that has no word counts
    titles: Words = frozenset()  # abbreviations that come before a name
    honorifics: Words = frozenset()  # whole words that do
    abbreviations: Words = frozenset()
    determiners: Words = frozenset()
    conjunctions: Words = frozenset()
    prepositions: Words = frozenset()
    intensifiers: Words = frozenset()  # words that lean on the next one
    wordlike_names: Words = frozenset()  # given names that are also everyday words
    after_subject: Words = frozenset()  # words that show the one before them to be a subject
    implied_units: tuple[tuple[str, str], ...] = ()  # a bare number, and the unit that goes without saying
    interjections: Patterns = ()  # openings that a careful writer follows with a comma
    question: Patterns = ()  # how a question starts
    negation: Patterns = ()  # what makes a sentence negative
    negative_sense: Patterns = ()  # what else can render a negation
    head_last: bool = False  # where the noun stands in a term of several words
    plural: Patterns = ()
    vowel_sound: Patterns = ()  # words that change the article before them
    articles: dict[str, str] = field(default_factory=dict)  # what each tells of its noun
    elisions: dict[str, str] = field(default_factory=dict)  # words as they are before a vowel
    stand_in_nouns: dict[str, str] = field(default_factory=dict)  # by gender and first sound


_UNKNOWN = Conventions()


def _read(path: Path) -> Conventions:
    def typed(name: str, value: Any) -> Any:
        default = getattr(_UNKNOWN, name)
        return type(default)(value.split() if isinstance(default, frozenset) else value)

    return Conventions(
        **{key: typed(key, value) for key, value in tomllib.loads(path.read_text("utf-8")).items()}
    )


_KNOWN = {path.stem: _read(path) for path in FOLDER.glob("*.toml")}

LANGUAGES = tuple(_KNOWN)
# Sentences are split before their language is known, so these are of all languages at once.
ARTICLES = frozenset(word for known in _KNOWN.values() for word in known.articles)
TITLES = frozenset(word for known in _KNOWN.values() for word in known.titles)
ABBREVIATIONS = frozenset(word for known in _KNOWN.values() for word in known.abbreviations)
CONJUNCTIONS = frozenset(word for known in _KNOWN.values() for word in known.conjunctions)
INTENSIFIERS = frozenset(word for known in _KNOWN.values() for word in known.intensifiers)
LEADING_WORDS = frozenset(
    word for known in _KNOWN.values() for word in known.determiners | known.prepositions
)


def conventions(language: str) -> Conventions:
    return _KNOWN.get(language, _UNKNOWN)


@cache
def whole_words(patterns: Patterns) -> regex.Pattern[str]:
    return regex.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})(?!\w)", regex.IGNORECASE)
