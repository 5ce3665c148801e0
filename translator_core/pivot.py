"""Two engines in a row, for a pair of languages that no model has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from translator_core.engine import Attention, Engine, Hypothesis, Sentence
from translator_core.text.spans import shares


@dataclass(frozen=True)
class PivotEngine:
    first: Engine
    middle: str
    second: Engine

    @property
    def version(self) -> str:
        return f"{self.first.version}+{self.second.version}"

    @property
    def directions(self) -> Sequence[tuple[str, str]]:
        sources = [source for source, target in self.first.directions if target == self.middle]
        return [(a, b) for a in sources for source, b in self.second.directions if source == self.middle]

    @property
    def unit(self) -> str:
        return "word"

    @property
    def placeholders(self) -> str:
        return "".join(mark for mark in self.first.placeholders if mark in self.second.placeholders)

    def has_formality(self, target: str) -> bool:
        return self.second.has_formality(target)

    def fullness(self, text: str) -> float:
        return max(self.first.fullness(text), self.second.fullness(text))

    def translate(self, sentences: Sequence[Sentence], beam: int) -> list[list[Hypothesis]]:
        """Each hypothesis of the first leg goes on by its own best continuation."""
        halfway = self.first.translate(
            [replace(sentence, target=self.middle) for sentence in sentences], beam
        )
        onward = [
            replace(sentence, text=hypothesis.text, source=self.middle)
            for sentence, hypotheses in zip(sentences, halfway, strict=True)
            for hypothesis in hypotheses
        ]
        arrived = iter(self.second.translate(onward, 1))
        joined = [[_joined(first, next(arrived)[0]) for first in hypotheses] for hypotheses in halfway]
        return [sorted(hypotheses, key=lambda h: (not h.finished, -h.score)) for hypotheses in joined]


def _joined(first: Hypothesis, second: Hypothesis) -> Hypothesis:
    attention = None
    if (a := first.attention) and (b := second.attention):
        weights = b.weights @ shares(b.source_spans, a.target_spans) @ a.weights
        attention = Attention(a.source_spans, b.target_spans, weights)
    score = (first.score + second.score) / 2
    return Hypothesis(second.text, score, first.finished and second.finished, attention)
