"""Translates pieces in batches, trying harder on each one whose output fails a check.

The steps are: a wider beam, then names, numbers and terms hidden, then the piece cut in two.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import itemgetter, or_

from translator_core.engine import Engine, Hypothesis, Sentence
from translator_core.text.checks import Fault, faults
from translator_core.text.draft import Draft, Guard, Piece, prepare
from translator_core.text.glossary.swapping import swapped
from translator_core.text.sentences import halves

_REMEDIES = {
    Fault.NAME: Guard.NAMES,
    Fault.NUMBER: Guard.NUMBERS,
    Fault.TERM: Guard.TERMS,
    Fault.SPAN: Guard.NOUNS,
}
_WIDE_BEAM = 4
_FULLEST = 0.8  # models lose clauses well before their longest training sentence
_LONGEST = 600  # characters; keeps the cost of aligning a sentence bounded, however it repeats itself
_SHORTEST_TO_CUT = 30
_LESS_LIKELY = 0.7  # how far below the best score a hypothesis is still plausible


@dataclass(frozen=True, slots=True)
class Solution:
    draft: Draft
    best: Hypothesis
    plausible: list[Hypothesis]  # the best among them; not all were checked


@dataclass(frozen=True, slots=True)
class _Attempt:
    owner: int
    draft: Draft
    beam: int
    guards: Guard = Guard.NONE


def solve(pieces: Sequence[Piece], beam: int) -> list[list[Solution]]:
    """For each piece, its parts' solutions in no set order. A part with no sound translation has none."""
    solutions: list[list[Solution]] = [[] for _ in pieces]
    pending = [
        attempt for owner, piece in enumerate(pieces) for attempt in _first_attempts(owner, piece, beam)
    ]
    while pending:
        attempts, pending = pending, []
        for attempt, hypotheses in zip(attempts, _run(attempts), strict=True):
            plausible = [h for h in hypotheses if h.score >= hypotheses[0].score - _LESS_LIKELY]
            plausible += filter(None, [swapped(attempt.draft, plausible[0])])
            fault, best = _least_faulty(attempt.draft, plausible)
            if _is_worth_retrying(attempt.draft, fault) and (retries := _retries(attempt, fault, beam)):
                pending += retries
            elif fault < Fault.NUMBER:
                solutions[attempt.owner].append(Solution(attempt.draft, best, plausible))
    return solutions


def _first_attempts(owner: int, piece: Piece, beam: int) -> Iterator[_Attempt]:
    draft = prepare(piece) if len(piece.sentence.text) <= _LONGEST else None
    if draft and piece.engine.fullness(draft.text.text) <= _FULLEST:
        yield _Attempt(owner, draft, beam)
    else:
        yield from _halved(owner, piece, beam)


def _halved(owner: int, piece: Piece, beam: int) -> Iterator[_Attempt]:
    for half in halves(piece.sentence) or []:
        yield from _first_attempts(owner, replace(piece, sentence=half, complete=False), beam)


def _is_worth_retrying(draft: Draft, fault: Fault) -> bool:
    """In a long sentence, a word that our lists lack is usually just a rare one."""
    return fault > Fault.DOUBT or (fault == Fault.DOUBT and len(draft.text.text) < _SHORTEST_TO_CUT)


def _retries(attempt: _Attempt, fault: Fault, beam: int) -> list[_Attempt]:
    piece = attempt.draft.piece
    # No beam holds a term that the model has never heard of.
    if attempt.beam < _WIDE_BEAM and Fault.TERM not in fault:
        return [replace(attempt, beam=_WIDE_BEAM)]
    guards = reduce(or_, (guard for cause, guard in _REMEDIES.items() if cause in fault), attempt.guards)
    if guards != attempt.guards and (draft := prepare(piece, guards)) and draft.text != attempt.draft.text:
        return [replace(attempt, draft=draft, guards=guards)]
    is_long = len(piece.sentence.text) >= _SHORTEST_TO_CUT
    if fault >= Fault.NUMBER or (is_long and Fault.OMISSION in fault):
        return list(_halved(attempt.owner, piece, beam))
    return []


def _run(attempts: Sequence[_Attempt]) -> list[list[Hypothesis]]:
    """One engine call for each engine and beam; a sentence that recurs is translated once."""
    batches: defaultdict[tuple[Engine, int], dict[Sentence, list[Hypothesis]]] = defaultdict(dict)
    jobs = [(batches[a.draft.piece.engine, a.beam], a.draft.sentence) for a in attempts]
    for batch, sentence in jobs:
        batch[sentence] = []
    for (engine, beam), batch in batches.items():
        batch.update(zip(list(batch), engine.translate(list(batch), beam), strict=True))
    return [batch[sentence] for batch, sentence in jobs]


def _least_faulty(draft: Draft, hypotheses: list[Hypothesis]) -> tuple[Fault, Hypothesis]:
    checked = []
    for hypothesis in hypotheses:
        checked.append((faults(draft, hypothesis), hypothesis))
        if not checked[-1][0]:
            break
    return min(checked, key=itemgetter(0))
