"""Scores translations against references."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sacrebleu.metrics import BLEU, CHRF

from translator_core.engine import Formality
from translator_core.translator import Translator

_BATCH = 256


@dataclass(frozen=True, slots=True)
class Scores:
    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str


@dataclass(frozen=True, slots=True)
class Evaluation:
    scores: Scores
    model_version: str
    sentences_per_second: float
    words_per_second: float


def score(hypotheses: Sequence[str], references: Sequence[str], lowercase: bool = False) -> Scores:
    """Corpus BLEU and chrF, by sacreBLEU's defaults."""
    bleu, chrf = BLEU(lowercase=lowercase, force=True), CHRF(lowercase=lowercase)
    values = [metric.corpus_score(hypotheses, [references]).score for metric in (bleu, chrf)]
    return Scores(values[0], values[1], str(bleu.get_signature()), str(chrf.get_signature()))


def evaluate(
    translator: Translator,
    pairs: Sequence[tuple[str, str]],
    direction: tuple[str, str],
    formality: Formality = "informal",
    advance: Callable[[int], object] = int,
) -> Evaluation:
    """Runs the whole pipeline. `advance` is told how many more pairs are done."""
    source, target = direction
    outputs: list[str] = []
    versions: Counter[str] = Counter()
    started = time.perf_counter()
    for first in range(0, len(pairs), _BATCH):
        texts = [text for text, _ in pairs[first : first + _BATCH]]
        translations = translator.translate_many(texts, target, source=source, formality=formality)
        outputs += [translation.text for translation in translations]
        versions.update(translation.model_version for translation in translations)
        advance(len(texts))
    seconds = time.perf_counter() - started
    words = sum(len(text.split()) for text, _ in pairs)
    scores = score(outputs, [reference for _, reference in pairs])
    return Evaluation(scores, versions.most_common(1)[0][0], len(pairs) / seconds, words / seconds)
