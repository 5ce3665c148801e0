"""Makes a clean source look typed in a hurry, so that the model learns to read chat."""

import re
from collections.abc import Callable
from random import Random

from translator_core.text.cleaning import without_accents

SHORTHAND = {
    "en": {
        "you": "u",
        "your": "ur",
        "are": "r",
        "please": "pls",
        "thanks": "thx",
        "because": "cuz",
        "tomorrow": "tmrw",
        "people": "ppl",
        "really": "rly",
        "want to": "wanna",
        "going to": "gonna",
        "I don't know": "idk",
        "right now": "rn",
    },
    "fr": {
        "s'il te plaît": "stp",
        "s'il vous plaît": "svp",
        "beaucoup": "bcp",
        "pourquoi": "pq",
        "parce que": "pcq",
        "toujours": "tjrs",
        "désolé": "dsl",
        "rendez-vous": "rdv",
        "il y a": "y a",
        "tu es": "t'es",
        "tu as": "t'as",
        "je ne": "je",
        "tu ne": "tu",
        "on ne": "on",
        "ce n'est": "c'est",
    },
    "es": {"que": "q", "porque": "xq", "por favor": "porfa", "también": "tb", "para": "pa", "mensaje": "msj"},
}
_SPELLED_OUT = {
    language: [(re.compile(rf"\b{long}\b(?!')", re.IGNORECASE), short) for long, short in forms.items()]
    for language, forms in SHORTHAND.items()
}
_SMALL_WORD = re.compile(r"\b[a-z]{5,}\b")

HABITS: list[tuple[float, Callable[[str], str]]] = [
    (0.55, str.lower),
    (0.7, lambda text: re.sub(r"(?<!\.)[.。]$", "", text)),
    (0.6, lambda text: re.sub("[¿¡]| (?=[?!:;])", "", text)),
    (0.3, lambda text: text.replace(", ", " ")),
    (0.2, lambda text: text.replace("'", "")),
    (0.3, lambda text: re.sub("[À-ž]", lambda letter: without_accents(letter[0]), text)),
]


def roughen(text: str, language: str, chance: Random) -> str:
    if chance.random() < 0.3:
        for spelled_out, short in _SPELLED_OUT.get(language, ()):
            text = spelled_out.sub(short, text)
    for share, habit in HABITS:
        if chance.random() < share:
            text = habit(text)
    return _mistype(text, chance) if chance.random() < 0.2 else text


def _mistype(text: str, chance: Random) -> str:
    """Drops, doubles or swaps a letter inside one word."""
    if not (words := list(_SMALL_WORD.finditer(text))):
        return text
    word = chance.choice(words)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    first, second = text[at], text[at + 1]
    return text[:at] + chance.choice([second, first + first + second, second + first]) + text[at + 2 :]
