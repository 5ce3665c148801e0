"""Takes links, handles and long numbers out of a sentence pair before a model learns from it."""

import regex

from translator_core.text.cleaning import clean
from translator_core.text.protected import KEPT, MARK, mask
from translator_core.text.sentences import trimmed

_LONG_NUMBER = regex.compile(r"\d(?:[ .,-]?\d){4,}+")


def mask_pair(source: str, target: str, placeholders: str) -> tuple[str, str]:
    """Both sides, cleaned. Spans that both hold become placeholders, while these last. Others are dropped."""
    sides = [_parts(source), _parts(target)]
    shared = [
        span for span in dict.fromkeys(sides[0][1]) if sides[0][1].count(span) == sides[1][1].count(span)
    ]
    stand_ins = dict(zip(shared, placeholders, strict=False))

    def filled(between: list[str], spans: list[str]) -> str:
        parts = (text + stand_ins.get(span, " ") for text, span in zip(between, [*spans, ""], strict=True))
        return " ".join("".join(parts).split())

    return filled(*sides[0]), filled(*sides[1])


def _parts(text: str) -> tuple[list[str], list[str]]:
    """The text between protected spans, and the spans, numbers without their separators."""
    masked = trimmed(clean(mask(text)).sub(_LONG_NUMBER, KEPT))
    spans = [text[slice(*masked.origin(*mark.span()))] for mark in MARK.finditer(masked.text)]
    return MARK.split(masked.text), [regex.sub(r"(?<=\d)[\s.,-](?=\d)", "", span) for span in spans]
