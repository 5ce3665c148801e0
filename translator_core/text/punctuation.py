"""Marks inside a sentence that mislead a model, by being there or by being left out."""

import regex

from translator_core.text.conventions import conventions, whole_words
from translator_core.text.traced import Traced

_DOTTED = regex.compile(r"(?i)\b(?:(?!etc|mrs)(\pL{3,6}+)\.(?= \w)|no\.(?= \d))")
_NEXT_WORD = regex.compile(r" \pL")


def repunctuated(sentence: Traced, language: str) -> Traced:
    """The dot of "approx." reads as a full stop, and a "yes" with no comma after it gets skipped."""
    known, edits = conventions(language), []
    opening = whole_words(known.interjections).match(sentence.text)
    if opening and _NEXT_WORD.match(sentence.text, opening.end()):
        edits.append((opening.end(), opening.end(), ","))
    for dotted in _DOTTED.finditer(sentence.text):
        if not dotted[1] or dotted[1].lower() in known.abbreviations | known.titles:
            edits.append((dotted.end() - 1, dotted.end(), ""))
    return sentence.edit(edits)
