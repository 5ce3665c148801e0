"""Words stressed by CAPITALS, by *marks* or by saying them again again again, which derail a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import regex

from translator_core.engine import Span
from translator_core.text.conventions import CONJUNCTIONS, LEADING_WORDS
from translator_core.text.lexicon import WORD, lexicon
from translator_core.text.manner import is_shouted
from translator_core.text.protected import WRAPPED
from translator_core.text.traced import Edit, Traced

_REPEATED = regex.compile(r"(?i)(?<![\w'-])(\pL[\pL']*+(?: [\pL']++){0,2}?)(?:(,? )\1(?![\w'-]))++")
_CAPITALS = regex.compile(r"(?<![\w'])\p{Lu}[\p{Lu}']++(?: (?!I \p{Ll})\p{Lu}[\p{Lu}']*+(?!\w))*+(?!\w)")


@dataclass(frozen=True, slots=True)
class Emphasis:
    span: Span
    times: int = 1
    separator: str = " "
    upper: bool = False
    marks: tuple[Span, Span] | None = None

    def applied_to(self, words: str) -> str:
        if self.upper:
            return words.upper()
        again = words if words.startswith(("I ", "I'")) else words[0].lower() + words[1:]
        return words + (self.separator + again) * (self.times - 1)


Found = Iterator[tuple[Emphasis, list[Edit]]]


def calmed(sentence: Traced, language: str) -> tuple[Traced, list[Emphasis]]:
    """The sentence said once and quietly, and the emphases to put back on its translation."""
    emphases: list[Emphasis] = []
    for find in (_marked, _repeated, partial(_shouted, language=language)):
        found = list(find(sentence))
        emphases[:0] = [emphasis for emphasis, _ in found]
        sentence = sentence.edit(edit for _, edits in found for edit in edits)
    return sentence, emphases


def _marked(sentence: Traced) -> Found:
    for wrapped in WRAPPED.finditer(sentence.text):
        start, end = wrapped.span()
        marks = sentence.origins[start], sentence.origins[end - 1]
        yield (
            Emphasis(sentence.origin(start + 1, end - 1), marks=marks),
            [(start, start + 1, ""), (end - 1, end, "")],
        )


def _repeated(sentence: Traced) -> Found:
    for run in _REPEATED.finditer(sentence.text):
        times = len(run.captures(2)) + 1
        if " " in run[1] and CONJUNCTIONS.intersection(run[1].split()):  # "again and" cannot be said alone
            continue
        if times > 2 or len(run[0]) == len(sentence.text.rstrip(" .!?")):  # "nous nous" is grammar
            yield Emphasis(sentence.origin(*run.span(1)), times, run[2]), [(run.end(1), run.end(), "")]


def _shouted(sentence: Traced, language: str) -> Found:
    if sentence.text.isupper():
        return
    known = lexicon(language)
    for run in _CAPITALS.finditer(sentence.text):
        words = run[0].replace("'", " ").split()
        lead = sentence.text[max(0, run.start() - 8) : run.start()].lower()
        is_acronym = len(run[0]) < 4 and (
            lead.endswith("(") or lead.rstrip().rpartition(" ")[2] in LEADING_WORDS
        )
        common = sum(map(known.is_common_word, words))
        if not is_acronym and is_shouted(run[0]) and 2 * common >= len(words):
            quiet = WORD.sub(lambda word: known.usual_form(word[0]), run[0])
            yield Emphasis(sentence.origin(*run.span()), upper=True), [(*run.span(), quiet)]
