"""Beam search over a batch, which shrinks as hypotheses end. Greedy search is a beam of one."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from translator_core.runtime.graphs import Decoding, Ids
from translator_core.runtime.litert import Floats
from translator_core.runtime.vocabulary import END, START

LENGTH_PENALTY = 1.0  # hypotheses are ranked by log-probability / length ** this
PRUNING = 1.5  # one that is beam ** this times less likely than its sentence's best is dropped


@dataclass(frozen=True, slots=True)
class Found:
    ids: list[int]  # without the end token
    score: float
    finished: bool
    attention: Floats | None  # [len(ids), S]


class _Step(NamedTuple):
    """A hypothesis, as its last token and the hypothesis that it extends."""

    token: int
    attention: Floats | None
    before: "_Step | None"


def search(decoding: Decoding, limits: Ids, beam: int) -> list[list[Found]]:
    """For each sentence its hypotheses, best first, none longer than its limit."""
    found: list[list[Found]] = [[] for _ in limits]
    room = np.full(len(limits), beam)  # each hypothesis that ends narrows its sentence's beam
    best_ended = np.full(len(limits), -np.inf)
    tokens, totals = np.full(len(limits), START), np.zeros(len(limits), np.float32)
    paths: list[_Step | None] = [None] * len(limits)
    for length in range(1, limits.max() + 1):
        choices, scores, attention = decoding.step(tokens, beam)
        candidates = (totals[:, None] + scores).ravel()
        chosen = _choose(candidates, decoding.sentences, room, best_ended, beam)
        tokens, totals, parents = choices.take(chosen), candidates[chosen], chosen // beam
        paths = [
            _Step(token, None if attention is None else attention[parent], paths[parent])
            for token, parent in zip(tokens.tolist(), parents.tolist(), strict=True)
        ]
        sentences = decoding.sentences[parents]
        ended = (tokens == END) | (limits[sentences] <= length)
        if ended.any():
            for row in np.flatnonzero(ended):
                sentence = sentences[row]
                found[sentence].append(_trace(paths[row], float(totals[row]) / length**LENGTH_PENALTY))
                room[sentence] -= 1
                best_ended[sentence] = max(best_ended[sentence], totals[row])
            going = np.flatnonzero(~ended)
            tokens, totals, parents = tokens[going], totals[going], parents[going]
            paths = [paths[row] for row in going]
        if not paths:
            break
        decoding.follow(parents)
    return [sorted(hypotheses, key=lambda h: (not h.finished, -h.score)) for hypotheses in found]


def _choose(candidates: Floats, sentences: Ids, room: Ids, best_ended: Floats, beam: int) -> Ids:
    """Which of each row's `beam` candidates go on, grouped by sentence."""
    if beam == 1:
        return np.arange(len(candidates))
    owners = sentences.repeat(beam)  # ascending, so sorting by total leaves them in place
    order = np.lexsort((-candidates, owners))
    first, ranked = owners.searchsorted(owners), candidates[order]
    floor = np.maximum(ranked[first], best_ended[owners]) - PRUNING * math.log(beam)
    return order[(np.arange(len(order)) - first < room[owners]) & (ranked >= floor)]


def _trace(step: _Step | None, score: float) -> Found:
    steps = []
    while step:
        steps.append(step)
        step = step.before
    steps.reverse()
    finished = steps[-1].token == END
    size = len(steps) - finished
    attention = None if steps[0].attention is None else np.array([s.attention for s in steps])[:size]
    return Found([s.token for s in steps[:size]], score, finished, attention)
