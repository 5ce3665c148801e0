"""Turns a sentence as typed into the sentence that the engine reads."""

from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property

import regex

from translator_core.engine import Engine, Sentence, Span
from translator_core.text.detection import is_mostly_latin
from translator_core.text.emphasis import Emphasis, calmed
from translator_core.text.glossary.nouns import is_noun, lookalikes
from translator_core.text.lexicon import WORD, lexicon
from translator_core.text.manner import Manner, is_shouted
from translator_core.text.names import find_compounds, find_names
from translator_core.text.numbers import with_implied_units, with_numbers_kept
from translator_core.text.protected import KEPT, NEIGHBOURS
from translator_core.text.punctuation import repunctuated
from translator_core.text.spelling import is_noise, respelled
from translator_core.text.stand_ins import TERM, with_stand_ins
from translator_core.text.traced import Traced
from translator_core.translation import Request

_OTHER_SCRIPT = regex.compile(r"(?<!\w)\w*?[[\pL--\p{Latin}--[ªºµ]][\u0250-\u02ff]]\w*+", regex.V1)
_BREAK = regex.compile(r"\n")


class Guard(Flag):
    """What to hide from a model that has got it wrong. Hiding costs context, so it comes second."""

    NONE = 0
    NAMES = auto()
    NUMBERS = auto()
    TERMS = auto()
    NOUNS = auto()  # terms go behind placeholders, not behind other nouns


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence of a message or, if not `complete`, a part of one."""

    request: Request
    sentence: Traced
    source: str
    target: str
    engine: Engine
    lower: bool  # the whole message has no capital
    upper: bool  # the whole message is in capitals
    complete: bool = True


@dataclass(frozen=True)
class Draft:
    """The engine's input, and what was taken out of it. All spans index the message."""

    piece: Piece
    text: Traced
    manner: Manner
    slots: dict[str, Span]  # by stand-in
    terms: dict[Span, str]  # what the glossary wants in the output
    emphases: list[Emphasis]
    line_breaks: list[Span]

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.text.text, self.piece.source, self.piece.target, self.piece.request.formality)

    @cached_property
    def stand_in_pattern(self) -> regex.Pattern[str]:
        return regex.compile("|".join(rf"(?i:\b{s}\b)" if s.isalnum() else s for s in self.slots))

    def span_of(self, stand_in: str) -> Span:
        """A model may change a stand-in's capital."""
        return self.slots.get(stand_in.lower()) or self.slots[stand_in.capitalize()]


def shielded(sentence: Traced, language: str) -> Traced:
    """With words in other scripts and keyboard noise protected too."""
    if not sentence.text.isascii() and is_mostly_latin(WORD.findall(sentence.text)):
        sentence = sentence.sub(_OTHER_SCRIPT, KEPT)
    words = lexicon(language)
    return sentence.edit(
        (*word.span(), KEPT) for word in WORD.finditer(sentence.text) if is_noise(word[0], words)
    )


def prepare(piece: Piece, guards: Guard = Guard.NONE) -> Draft | None:
    """None if the piece has more protected spans than the engine can carry at once."""
    text, terms = _with_terms(piece, Guard.TERMS in guards)
    text, emphases = calmed(text.sub(NEIGHBOURS, KEPT), piece.source)
    manner = Manner.of(text.text, piece.upper or is_shouted(piece.sentence.text), piece.lower)
    text = respelled(manner.remove(text, piece.source, piece.complete), lexicon(piece.source))
    text = repunctuated(text, piece.source)
    if Guard.NAMES in guards:
        names = find_names(text.text, piece.source) + find_compounds(text.text, piece.source)
        text = text.edit((start, end, KEPT) for start, end in sorted(names))
    text = (with_numbers_kept if Guard.NUMBERS in guards else with_implied_units)(text, piece.source)
    line_breaks = [text.origin(*match.span()) for match in _BREAK.finditer(text.text)]
    nouns = _nouns(text, terms, piece) if terms and Guard.NOUNS not in guards else {}
    if not (ready := with_stand_ins(text.sub(_BREAK, " "), piece.engine.placeholders, nouns)):
        return None
    return Draft(piece, ready[0], manner, ready[1], terms, emphases, line_breaks)


def _with_terms(piece: Piece, masked: bool) -> tuple[Traced, dict[Span, str]]:
    """The sentence, and what each of the glossary's terms in it must become."""
    sentence, message, glossary = piece.sentence, piece.request.text, piece.request.glossary
    if not glossary:
        return sentence, {}
    parts = [
        message[slice(*origin)] if c == KEPT else c
        for c, origin in zip(sentence.text, sentence.origins, strict=True)
    ]
    code = [style for style in piece.request.styles if style.verbatim]
    terms, edits = {}, []
    for use in glossary.find(parts, piece.source, piece.target):
        start, end = sentence.origin(*use.span)
        if not any(style.start < end and start < style.end for style in code):
            terms[start, end] = use.translation or "".join(parts[slice(*use.span)]).replace("\n", " ")
            edits.append((*use.span, TERM))
    return sentence.edit(edits if masked else []), terms


def _nouns(sentence: Traced, terms: dict[Span, str], piece: Piece) -> dict[Span, list[str]]:
    """Stand-ins for those hidden terms that are used as nouns."""
    hidden = {
        sentence.origins[at]: sentence.text[:at] for at, mark in enumerate(sentence.text) if mark == TERM
    }
    return {
        span: lookalikes(terms[span], piece.source, piece.target)
        for span, before in hidden.items()
        if is_noun(terms[span], before, piece.source)
    }
