"""Decides whether a candidate model replaces the active one."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from translator_core.training.evaluation import Scores, score
from translator_core.training.examples import Lesson
from translator_core.training.finetuning.junk import Feedback, grouped
from translator_core.training.shards import gist
from translator_core.translation import Request
from translator_core.translator import Translator

HELD_OUT_SHARE = 0.12
FEWEST_HELD_OUT = 15
FEWEST_AUTHORS = 5  # to hold out whole authors
ALLOWED_LOSS = 0.3  # chrF on the general set


@dataclass(frozen=True)
class Marks:
    feedback: Scores
    general: Scores

    @classmethod
    def of(cls, translator: Translator, held_out: Sequence[Lesson], general: Sequence[Lesson]) -> Self:
        return cls(_score(translator, held_out), _score(translator, general))


def objection(before: Marks, after: Marks) -> str | None:
    """Why the candidate must not be promoted."""
    if after.feedback.chrf <= before.feedback.chrf:
        return "it does not gain on the feedback held out"
    if (loss := before.general.chrf - after.general.chrf) >= ALLOWED_LOSS:
        return f"it loses {loss:.2f} chrF on the general set, and must lose under {ALLOWED_LOSS}"
    return None


def hold_out(feedback: Sequence[Feedback]) -> tuple[list[Feedback], list[Feedback]]:
    """Pairs to learn from, and corrections to judge by. A 👍 pair cannot judge: it is the model's own output.

    Hashes decide, so that what one run held out is not something that the run before it learnt.
    """
    corrections = [pair for pair in feedback if pair.corrected]
    wanted = max(FEWEST_HELD_OUT, HELD_OUT_SHARE * len(corrections))
    # An author who gave most of it would leave too little to learn from.
    authors = [
        pairs
        for pairs in grouped(corrections, lambda pair: pair.author)
        if 3 * len(pairs) <= len(corrections)
    ]
    by_author = len(authors) >= FEWEST_AUTHORS and sum(map(len, authors)) >= wanted
    groups = authors if by_author else grouped(corrections, lambda pair: gist(pair.source))
    groups.sort(key=lambda pairs: _hash(pairs[0].author if by_author else gist(pairs[0].source)))
    held: list[Feedback] = []
    for pairs in groups:
        if len(held) < wanted:
            held += pairs
    seen = {gist(text) for pair in held for text in (pair.source, pair.target)}
    judges = {pair.author for pair in held} if by_author else set()
    return [pair for pair in feedback if pair.author not in judges and gist(pair.source) not in seen], held


def _hash(value: object) -> bytes:
    return hashlib.blake2b(str(value).encode()).digest()


def _score(translator: Translator, lessons: Sequence[Lesson]) -> Scores:
    requests = [Request(lesson.source, lesson.direction[1], source=lesson.direction[0]) for lesson in lessons]
    outputs = [translation.text for translation in translator.translate_requests(requests)]
    return score(outputs, [lesson.target for lesson in lessons])
