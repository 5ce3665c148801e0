"""Turns a sentence as typed into the sentence that the engine reads."""

from dataclasses import dataclass
from functools import cached_property

import regex

from translator_core.engine import Engine, Sentence, Span
from translator_core.text.detection import is_mostly_latin
from translator_core.text.emphasis import Emphasis, calmed
from translator_core.text.lexicon import WORD, lexicon
from translator_core.text.manner import Manner
from translator_core.text.names import find_names
from translator_core.text.numbers import with_numbers_kept
from translator_core.text.protected import EMOJI, KEPT
from translator_core.text.spelling import is_noise, respelled
from translator_core.text.traced import Traced
from translator_core.translation import Request

# Once a model's placeholders run out, or if it has none, made-up names do their job.
_SPARE_STAND_INS = ("Zorbak", "Vinko", "Tumlo", "Kexar", "Daxon", "Wibek", "Juvik", "Nolak")

_MARK = regex.compile(f"[{KEPT}{EMOJI}]")
_NEIGHBOURS = regex.compile(rf"[{KEPT}{EMOJI}](?:[ ,/]{{0,2}}+[{KEPT}{EMOJI}])++")
_OTHER_SCRIPT = regex.compile(r"(?<!\w)\w*?[[\pL--\p{Latin}--[ªºµ]][\u0250-\u02ff]]\w*+", regex.V1)
_BREAK = regex.compile(r"\n")


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence of a message or, if not `complete`, a part of one."""

    request: Request
    sentence: Traced
    source: str
    target: str
    engine: Engine
    lower: bool  # the whole message has no capital
    complete: bool = True


@dataclass(frozen=True)
class Draft:
    """The engine's input, and what was taken out of it. All spans index the message."""

    piece: Piece
    text: Traced
    manner: Manner
    slots: dict[str, Span]  # by stand-in
    emphases: list[Emphasis]
    line_breaks: list[Span]

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.text.text, self.piece.source, self.piece.target, self.piece.request.formality)

    @cached_property
    def stand_in_pattern(self) -> regex.Pattern[str]:
        return regex.compile("|".join(self.slots))


def shielded(sentence: Traced, language: str) -> Traced:
    """With words in other scripts and keyboard noise protected too."""
    if not sentence.text.isascii() and is_mostly_latin(WORD.findall(sentence.text)):
        sentence = sentence.sub(_OTHER_SCRIPT, KEPT)
    words = lexicon(language)
    return sentence.sub(WORD, lambda word: KEPT if is_noise(word[0], words) else word[0])


def prepare(piece: Piece, keep_names: bool = False, keep_numbers: bool = False) -> Draft | None:
    """None if the piece is too much for the engine at once."""
    manner = Manner.of(piece.sentence.text, piece.lower)
    text, emphases = calmed(piece.sentence.sub(_NEIGHBOURS, KEPT), piece.source)
    text = respelled(manner.remove(text, piece.source, piece.complete), lexicon(piece.source))
    if keep_names:
        text = text.edit((start, end, KEPT) for start, end in find_names(text.text, piece.source))
    if keep_numbers:
        text = with_numbers_kept(text, piece.source)
    line_breaks = [text.origin(*match.span()) for match in _BREAK.finditer(text.text)]

    marks = [mark.span() for mark in _MARK.finditer(text.text)]
    stand_ins = [*piece.engine.placeholders, *(name for name in _SPARE_STAND_INS if name not in text.text)]
    if len(marks) > len(stand_ins):
        return None
    slots = {stand_in: text.origin(*mark) for stand_in, mark in zip(stand_ins, marks, strict=False)}
    text = text.edit((*mark, stand_in) for stand_in, mark in zip(stand_ins, marks, strict=False))
    return Draft(piece, text.sub(_BREAK, " "), manner, slots, emphases, line_breaks)
