"""Picks translations that really differ, out of a beam that mostly varies commas and endings."""

from collections.abc import Sequence
from dataclasses import replace

from translator_core.engine import Hypothesis
from translator_core.text.attempts import Solution
from translator_core.text.checks import faults
from translator_core.text.cleaning import without_accents
from translator_core.text.lexicon import WORD

_STEM = 5


def distinct(usual: list[Solution], wide: Sequence[Solution], most: int) -> list[list[Solution]]:
    """Versions of a message, `usual` first. A sentence with nothing else to offer stays as it is."""
    others = {solution.draft.piece.sentence.span: solution for solution in wide}
    choices = [_choices(solution, others.get(solution.draft.piece.sentence.span)) for solution in usual]
    count = min(most, max(map(len, choices), default=1))
    return [[options[n % len(options)] for options in choices] for n in range(count)]


def _choices(usual: Solution, wide: Solution | None) -> list[Solution]:
    found = {_wording(usual.best): usual}
    if wide:
        worst = faults(wide.draft, wide.best)
        for hypothesis in wide.plausible:
            if faults(wide.draft, hypothesis) <= worst:
                found.setdefault(_wording(hypothesis), replace(wide, best=hypothesis))
    return list(found.values())


def _wording(hypothesis: Hypothesis) -> tuple[str, ...]:
    """The same for two texts that differ only in capitals, punctuation or agreement."""
    words = WORD.findall(without_accents(hypothesis.text.lower()))
    return tuple(word.rstrip("es")[:_STEM] for word in words)
