"""Stretched letters, missing accents and keyboard noise."""

from itertools import product

import regex

from translator_core.text.cleaning import without_accents
from translator_core.text.lexicon import WORD, Lexicon
from translator_core.text.traced import Traced

_DOUBLED = regex.compile(r"(\pL)\1++", regex.IGNORECASE)
_STRETCHED = regex.compile(r"(\pL)\1\1|(?<=\pL{3})([aiuy])\2$", regex.IGNORECASE)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm azertyuiop qsdfghjklm wxcvbn qwertzuiop abcdefghijklmnopqrstuvwxyz"
_GRUNT = regex.compile(r"a?(?:h++[aeiou]++){2,}+h?|(?:j[ae]){3,}+j?|[^aeiouy]{4,}+|(.)\1++")
_LONGEST_WORD = 40


def respelled(sentence: Traced, words: Lexicon) -> Traced:
    """With stretched words at their normal length, and accents put back if the writer typed none."""
    if all(word in words.counts for word in WORD.findall(sentence.text.lower())):
        return sentence
    bare = all(map(str.isascii, WORD.findall(sentence.text)))

    def respell(match: regex.Match[str]) -> str:
        word = unstretched(match[0], words)
        if bare and word.lower() not in words.counts and (accented := words.accented.get(word.lower())):
            return accented.capitalize() if word[0].isupper() else accented
        return word

    return sentence.sub(WORD, respell)


def unstretched(word: str, words: Lexicon) -> str:
    """The commonest word that shortening the runs can give: "so" for "sooo", "cool" for "coool"."""
    if not _STRETCHED.search(word) or word.lower() in words.counts or (word.isupper() and len(word) < 5):
        return word
    parts = _DOUBLED.split(word)  # text, doubled letter, text, ...
    choices = [(part, part * 2) if i % 2 and i < 8 else (part,) for i, part in enumerate(parts)]
    best = max(map("".join, product(*choices)), key=words.count)
    return best if best in words else _DOUBLED.sub(lambda run: run[0] if len(run[0]) == 2 else run[1], word)


def is_noise(word: str, words: Lexicon) -> bool:
    """Whether this is no word at all: a run of keys, laughter, or letters that the language never joins."""
    word = word.lower()
    if len(word) < 3 or word in words.counts or unstretched(word, words) in words:
        return False
    if is_gibberish(word) and (words or len(word) > 3):
        return True
    return bool(words) and len(word) > 4 and words.oddness(without_accents(word)) >= max(3, len(word) / 3)


def is_gibberish(word: str) -> bool:
    """Noise in any language."""
    word = word.lower()
    if len(word) < 3 or not word.isascii():
        return False
    return len(word) > _LONGEST_WORD or word in _KEYBOARD or _GRUNT.fullmatch(word) is not None
