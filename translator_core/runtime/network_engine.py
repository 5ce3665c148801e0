"""The engine for Tandem's own networks."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from translator_core.engine import Attention, Hypothesis, Sentence, length_limit
from translator_core.errors import LanguageError
from translator_core.runtime.cache import compiled
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.graphs import CompiledNetwork
from translator_core.runtime.search import Found, search
from translator_core.runtime.vocabulary import END, PAD, PLACEHOLDERS

BATCH_TOKENS = 640  # padded source tokens over all hypotheses; more costs memory and gains no speed
BATCH_ROWS = 48  # hypotheses
EVENNESS = 0.6  # the shortest source over the longest


class NetworkEngine:
    def __init__(self, folder: ModelFolder) -> None:
        self._config, self._vocabulary = folder.config, folder.vocabulary
        self.version = folder.version
        self.directions = folder.config.directions
        self.unit = folder.config.unit
        self.placeholders = PLACEHOLDERS[: folder.config.placeholders]
        self._network = CompiledNetwork(compiled(folder), folder.config.network)
        self._lock = threading.Lock()

    def has_formality(self, target: str) -> bool:
        return target in self._config.formality

    def fullness(self, text: str) -> float:
        return (len(self._vocabulary.encode(text)) + 3) / self._config.max_tokens  # with two tags and the end

    def translate(self, sentences: Sequence[Sentence], beam: int) -> list[list[Hypothesis]]:
        sources = [[*self._tags(s), *self._vocabulary.encode(s.text), END] for s in sentences]
        results: list[list[Hypothesis]] = [[] for _ in sentences]
        for batch in _batches([len(source) for source in sources], beam):
            for index, found in zip(batch, self._search([sources[i] for i in batch], beam), strict=True):
                results[index] = self._hypotheses(sentences[index].text, len(sources[index]), found)
        return results

    def _tags(self, sentence: Sentence) -> list[int]:
        if (sentence.source, sentence.target) not in self.directions:
            raise LanguageError(f"This model does not translate {sentence.source} to {sentence.target}.")
        formality = sentence.formality if self.has_formality(sentence.target) else None
        return self._vocabulary.tags(sentence.target, formality)

    def _search(self, sources: list[list[int]], beam: int) -> list[list[Found]]:
        longest = max(map(len, sources))
        padded = np.array([source + [PAD] * (longest - len(source)) for source in sources])
        limits = np.array([length_limit(len(source)) for source in sources])
        with self._lock:
            return search(self._network.encode(padded), limits, beam)

    def _hypotheses(self, text: str, length: int, found: list[Found]) -> list[Hypothesis]:
        source_spans = self._vocabulary.source_spans(text)
        pieces = slice(length - 1 - len(source_spans), length - 1)
        hypotheses = []
        for each in found:
            output, attention = self._vocabulary.decode(each.ids), None
            if each.attention is not None:
                target_spans = self._vocabulary.target_spans(each.ids, output)
                attention = Attention(source_spans, target_spans, each.attention[:, pieces])
            hypotheses.append(Hypothesis(output, each.score, each.finished, attention))
        return hypotheses


def _batches(lengths: list[int], beam: int) -> Iterator[list[int]]:
    """Indices grouped by length, so that little of a batch is padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        longest = lengths[order[start]]
        most = max(1, min(BATCH_ROWS, BATCH_TOKENS // longest) // beam)
        batch = [index for index in order[start : start + most] if lengths[index] >= EVENNESS * longest]
        yield batch
        start += len(batch)
