"""Beam search over a batch. Greedy search is a beam of one."""

from dataclasses import dataclass

import numpy as np

from translator_core.runtime.graphs import Decoding, Floats, Ids
from translator_core.runtime.vocabulary import END, START

LENGTH_PENALTY = 1.0  # hypotheses are ranked by log-probability / length ** this


@dataclass(frozen=True, slots=True)
class Found:
    ids: list[int]  # without the end token
    score: float
    finished: bool
    attention: Floats | None  # [len(ids), S]


def search(decoding: Decoding, limits: Ids, beam: int, head: int) -> list[list[Found]]:
    """For each sentence its hypotheses, best first, none longer than its limit."""
    sentences = np.arange(len(limits))  # those still in the batch
    tokens = np.full((len(limits), 1), START)
    totals = np.zeros((len(limits), 1), np.float32)
    room = np.full(len(limits), beam)  # each hypothesis that ends narrows its sentence's beam
    found: list[list[Found]] = [[] for _ in limits]
    trail = _Trail()
    for length in range(1, limits.max() + 1):
        probabilities, attention = decoding.step(tokens)
        tokens, totals, parents = _extend(probabilities, totals, beam)
        trail.add(tokens, parents, None if attention is None else attention[:, head])
        ended = (tokens == END) | (limits <= length)[:, None]
        if beam > 1:
            totals[np.arange(beam) >= room[:, None]] = -np.inf
            ended &= totals > -np.inf
        if ended.any():
            for row, column in np.argwhere(ended).tolist():
                score = float(totals[row, column]) / length**LENGTH_PENALTY
                found[sentences[row]].append(trail.trace(row * beam + column, score))
            totals[ended] = -np.inf
            room -= ended.sum(axis=1)
            going = np.flatnonzero(totals.max(axis=1) > -np.inf)
            if not len(going):
                break
            if len(going) < len(sentences):
                sentences, tokens, totals, parents, room, limits = (
                    array[going] for array in (sentences, tokens, totals, parents, room, limits)
                )
                decoding.keep(going)
                trail.keep((going[:, None] * beam + np.arange(beam)).ravel())
        decoding.follow(parents.ravel())
    return [sorted(hypotheses, key=lambda h: (not h.finished, -h.score)) for hypotheses in found]


def _extend(probabilities: Floats, totals: Floats, beam: int) -> tuple[Ids, Floats, Ids]:
    """The best `beam` continuations of each sentence: their tokens, totals and parent rows, each [B, beam]."""
    probabilities[:, :END] = 0  # padding, unknown and start are never written
    rows = np.arange(len(probabilities))
    tokens = np.empty((len(rows), beam), np.intp)
    chances = np.empty((len(rows), beam), np.float32)
    for rank in range(beam):  # a few passes of argmax beat one argpartition several times over
        tokens[:, rank] = best = probabilities.argmax(axis=1)
        chances[:, rank] = probabilities[rows, best]
        probabilities[rows, best] = 0
    candidates = (totals.reshape(-1, 1) + np.log(chances + 1e-30)).reshape(len(totals), -1)
    if totals.shape[1] == 1:
        return tokens, candidates, rows.repeat(beam).reshape(-1, beam)
    chosen = np.argsort(-candidates, axis=1, kind="stable")[:, :beam]
    chosen += np.arange(0, candidates.size, candidates.shape[1])[:, None]
    return tokens.take(chosen), candidates.take(chosen), chosen // beam


class _Trail:
    """Every step's choices, from which a hypothesis is read backwards once it ends."""

    def __init__(self) -> None:
        self._steps: list[tuple[list[int], list[int], Floats | None]] = []

    def add(self, tokens: Ids, parents: Ids, attention: Floats | None) -> None:
        by_row = None if attention is None else attention.reshape(-1, attention.shape[-1]).copy()
        self._steps.append((tokens.ravel().tolist(), parents.ravel().tolist(), by_row))

    def keep(self, rows: Ids) -> None:
        tokens, parents, attention = self._steps[-1]
        kept = rows.tolist()
        self._steps[-1] = [tokens[row] for row in kept], [parents[row] for row in kept], attention

    def trace(self, row: int, score: float) -> Found:
        ids, looks = [], []
        for tokens, parents, attention in reversed(self._steps):
            ids.append(tokens[row])
            row = parents[row]
            if attention is not None:
                looks.append(attention[row])
        finished = ids[0] == END
        size = len(ids) - finished
        return Found(ids[::-1][:size], score, finished, np.array(looks[::-1])[:size] if looks else None)
