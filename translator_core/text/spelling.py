"""Stretched letters, missing accents and keyboard noise."""

from itertools import product

import regex

from translator_core.text.cleaning import without_accents
from translator_core.text.lexicon import WORD, Lexicon
from translator_core.text.traced import Traced

_DOUBLED = regex.compile(r"(\pL)\1++", regex.IGNORECASE)
_STRETCHED = regex.compile(r"(\pL)\1\1|(?<=\pL{3})([aiuy])\2$", regex.IGNORECASE)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm azertyuiop qsdfghjklm wxcvbn qwertzuiop abcdefghijklmnopqrstuvwxyz"
_LAUGHTER = regex.compile(
    r"a?(?:h++[aeiou]++){2,}+h?|(?:j[ae]){3,}+j?|h++m++|m{2,}+h?|z{3,}+|g?r{3,}+|p++f{2,}+t?"
)
_LONGEST_WORD = 40


def respelled(sentence: Traced, words: Lexicon) -> Traced:
    """With stretched words at their normal length, and accents put back if the writer typed none."""
    bare = all(map(str.isascii, WORD.findall(sentence.text)))

    def respell(match: regex.Match[str]) -> str:
        word = unstretched(match[0], words)
        if bare and word.lower() not in words.counts and (accented := words.accented.get(word.lower())):
            return accented.capitalize() if word[0].isupper() else accented
        return word

    return sentence.sub(WORD, respell)


def unstretched(word: str, words: Lexicon) -> str:
    """ "sooo" as "so" and "coool" as "cool": the commonest word that shortening the runs can give."""
    if (
        not _STRETCHED.search(word)
        or word.isupper()
        or (word in words and len(_DOUBLED.sub("", word)) + 2 >= len(word))
    ):
        return word
    parts = _DOUBLED.split(word)  # text, doubled letter, text, ...
    choices = [(part, part * 2) if i % 2 and i < 8 else (part,) for i, part in enumerate(parts)]
    best = max(map("".join, product(*choices)), key=words.count)
    return best if best in words else _DOUBLED.sub(lambda run: run[0] if len(run[0]) == 2 else run[1], word)


def is_noise(word: str, words: Lexicon) -> bool:
    """Whether this is no word at all: a run of keys, laughter, or letters that the language never joins."""
    word = word.lower()
    if len(word) > _LONGEST_WORD or _LAUGHTER.fullmatch(word):
        return word.isascii()
    if len(word) < 3 or unstretched(word, words) in words:
        return False
    if len(word) >= (3 if words else 4) and (word in _KEYBOARD or word[::-1] in _KEYBOARD):
        return True
    if not words or len(word) < 5:
        return False
    return words.oddness(without_accents(word)) >= max(3, len(word) / 3)
