"""Tells from a reference which formality tag its source should carry."""

import re
from random import Random

from translator_core.engine import Formality

_INFORMAL = {
    "fr": re.compile(r"(?i)\b(?:t[ua]|toi|tes?|ton|tien(?:ne)?s?)\b|\bt'"),
    "de": re.compile(r"(?i)\b(?:du|dich|dir|dein\w*|euch|eue?r\w*)\b"),
}
_FORMAL = {
    "fr": re.compile(r"(?i)\b(?:vous|v[oô]tres?|vos|(?!chez|assez|nez)\w{2,}ez|faites|dites)\b"),
    "de": re.compile(r"(?<=[\w,] )(?:Sie|Ihnen|Ihr\w*)\b"),
}
_YOU = re.compile(r"(?i)\byou|!")  # an exclamation is often a command

LANGUAGES = frozenset(_FORMAL)


def formality_of(source: str, target: str, language: str, chance: Random) -> Formality:
    if language not in LANGUAGES or _INFORMAL[language].search(target):
        return "informal"
    if _FORMAL[language].search(target):
        return "formal"
    # A sentence that addresses nobody must come out the same under either tag.
    return "formal" if chance.random() < 0.25 and not _YOU.search(source) else "informal"
