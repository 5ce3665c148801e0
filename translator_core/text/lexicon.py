"""The everyday words of a language: how common each is, and how it is usually written."""

import math
from collections import Counter
from functools import cache, cached_property

import regex

from translator_core.text.cleaning import without_accents
from translator_core.text.conventions import FOLDER

WORD = regex.compile(r"\pL[\pL\pM]*+")
_LONGEST_ACRONYM = 4


class Lexicon:
    """Empty, and false, for a language that has no word list."""

    def __init__(self, table: str) -> None:
        cells = table.split()
        self.counts = dict(zip(table.lower().split()[::2], map(int, cells[1::2]), strict=True))
        self.capitals = {form.lower(): form for form in cells[::2] if not form.islower()}

    def __bool__(self) -> bool:
        return bool(self.counts)

    def __contains__(self, word: str) -> bool:
        return self.count(word) > 0

    def count(self, word: str) -> int:
        """Occurrences in any case. A word typed without its accents counts as the accented one."""
        word = word.lower()
        return self.counts.get(word) or self.counts.get(self.accented.get(word, ""), 0)

    def is_common_word(self, word: str) -> bool:
        """Known, and usually written in lower case."""
        return word in self and word.lower() not in self.capitals

    def usual_form(self, word: str) -> str:
        """How a word typed in capitals is written in calm text. A short unknown one is an acronym."""
        lower = word.lower()
        is_acronym = bool(self) and word.isupper() and len(word) <= _LONGEST_ACRONYM and word not in self
        return word if is_acronym else self.capitals.get(lower, lower)

    def oddness(self, word: str) -> int:
        """How many of the word's runs of three letters no known word has."""
        return sum(trigram not in self.trigrams for trigram in trigrams(word.lower()))

    def resemblance(self, word: str) -> float:
        """A log-likelihood of the word's runs of three letters, to compare with another language's."""
        return sum(math.log((self.trigrams[trigram] + 0.5) / len(self.counts)) for trigram in trigrams(word))

    @cached_property
    def accented(self) -> dict[str, str]:
        """The commonest accented word for each spelling without accents."""
        return {without_accents(word): word for word in reversed(self.counts) if not word.isascii()}

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return frozenset("".join(self.counts))

    @cached_property
    def trigrams(self) -> Counter[str]:
        return Counter(trigrams(" ".join([*self.counts, *self.accented])))


def trigrams(words: str) -> list[str]:
    padded = f" {words} "
    return [padded[i : i + 3] for i in range(len(words))]


@cache
def lexicon(language: str) -> Lexicon:
    path = FOLDER / f"{language}.tsv"
    return Lexicon(path.read_text("utf-8") if language in listed_languages() else "")


@cache
def listed_languages() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.tsv")))
