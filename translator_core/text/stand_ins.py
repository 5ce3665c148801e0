"""Chooses what the model reads in the place of each protected span and hidden term."""

from collections.abc import Iterator, Mapping, Sequence

import regex

from translator_core.engine import Span
from translator_core.text.protected import EMOJI, KEPT
from translator_core.text.traced import Traced

TERM = "\uf8f2"
"""A glossary's term, hidden from the model."""

# Once a model's placeholders run out, or if it has none, short codes do their job.
_CODES = [f"X{number}" for number in range(1, 9)]
_MARK = regex.compile(f"[{KEPT}{EMOJI}{TERM}]")


def with_stand_ins(
    sentence: Traced, placeholders: str, nouns: Mapping[Span, Sequence[str]]
) -> tuple[Traced, dict[str, Span]] | None:
    """The sentence, and the span that each stand-in stands for; none if there are too few to go round.

    `nouns` gives the better stand-ins that some spans have.
    """
    text = sentence.text
    spare: Iterator[str] = iter([*placeholders, *(code for code in _CODES if code not in text)])
    slots: dict[str, Span] = {}
    edits = []
    for mark in _MARK.finditer(text):
        start, end = mark.span()
        span = sentence.origin(start, end)
        taken = {text.lower(), *slots}
        unused = (noun for noun in nouns.get(span, ()) if not any(noun[:5] in words for words in taken))
        if not (stand_in := next(unused, None) or next(spare, None)):
            return None
        slots[stand_in] = span
        before, after = (
            " " * neighbour.isalnum() for neighbour in (text[start - 1 : start], text[end : end + 1])
        )
        edits.append((start, end, before + stand_in + after))
    return sentence.edit(edits), slots
