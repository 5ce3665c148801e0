"""Words stressed by CAPITALS or by saying them again again again, which derail a model."""

from dataclasses import dataclass

import regex

from translator_core.engine import Span
from translator_core.text.lexicon import lexicon
from translator_core.text.traced import Edit, Traced

_REPEATED = regex.compile(r"(?i)(?<![\w'-])(\pL[\pL']*+(?: [\pL']++){0,2}?)(?:(,? )\1(?![\w'-]))++")
_CAPITALS = regex.compile(r"(?<![\w'])\p{Lu}[\p{Lu}']++(?: \p{Lu}[\p{Lu}']*+(?!\w))*+(?!\w)")


@dataclass(frozen=True, slots=True)
class Emphasis:
    span: Span
    times: int = 1
    separator: str = " "
    upper: bool = False

    def applied_to(self, words: str) -> str:
        if self.upper:
            return words.upper()
        again = words if words.startswith(("I ", "I'")) else words[0].lower() + words[1:]
        return words + (self.separator + again) * (self.times - 1)


def calmed(sentence: Traced, language: str) -> tuple[Traced, list[Emphasis]]:
    """The sentence said once and quietly, and the emphases to put back on its translation."""
    emphases = []
    edits: list[Edit] = []
    for run in _REPEATED.finditer(sentence.text):
        times = len(run.captures(2)) + 1
        if times > 2 or len(run[0]) == len(sentence.text.rstrip(" .!?")):  # "nous nous" is grammar
            emphases.append(Emphasis(sentence.origin(*run.span(1)), times, run[2]))
            edits.append((run.end(1), run.end(), ""))
    sentence, edits = sentence.edit(edits), []
    if not sentence.text.isupper():
        for run in _CAPITALS.finditer(sentence.text):
            words = run[0].replace("'", " ").split()
            if 2 * sum(map(lexicon(language).is_common_word, words)) > len(words):  # not an acronym
                emphases.append(Emphasis(sentence.origin(*run.span()), upper=True))
                edits.append((*run.span(), run[0].lower()))
    return sentence.edit(edits), emphases
