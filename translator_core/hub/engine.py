"""The engine for converted Marian and T5 models."""

from collections.abc import Sequence

import numpy as np
from sentencepiece import SentencePieceProcessor

from translator_core.engine import Attention, Hypothesis, Sentence, length_limit
from translator_core.errors import LanguageError, ModelError
from translator_core.hub.folder import NEEDS_EXTRA, HubFolder
from translator_core.runtime.vocabulary import locate

END = "</s>"
MAX_TOKENS = 128  # they accept more, but were trained on single sentences
BATCH_TOKENS = 1024


class HubEngine:
    unit = "word"
    placeholders = ""

    def __init__(self, folder: HubFolder) -> None:
        try:
            import ctranslate2
        except ImportError as error:
            raise ModelError(NEEDS_EXTRA) from error
        self.version = folder.version
        self.directions = folder.config.directions
        self._prefixes = {(task.source, task.target): task.prefix for task in folder.config.tasks}
        try:
            self._model = ctranslate2.Translator(str(folder.path), compute_type="int8", intra_threads=1)
            self._pieces = SentencePieceProcessor(model_file=str(folder.path / folder.config.source_pieces))
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(f"The model in {folder.path} is damaged ({error}): add it again.") from error

    def has_formality(self, target: str) -> bool:
        return False

    def fullness(self, text: str) -> float:
        return len(self._pieces.encode(text)) / MAX_TOKENS

    def translate(self, sentences: Sequence[Sentence], beam: int) -> list[list[Hypothesis]]:
        prefixes = [self._prefix(sentence) for sentence in sentences]
        sources = [self._pieces.encode(sentence.text, out_type=str) for sentence in sentences]
        results = self._model.translate_batch(
            [[*prefix, *source, END] for prefix, source in zip(prefixes, sources, strict=True)],
            max_batch_size=BATCH_TOKENS // beam,
            batch_type="tokens",
            beam_size=beam,
            num_hypotheses=beam,
            max_decoding_length=length_limit(max(map(len, sources), default=0)),
            disable_unk=True,
            return_scores=True,
            return_attention=True,
        )
        return [
            [
                _hypothesis(sentence.text, source, len(prefix), *found)
                for found in zip(result.hypotheses, result.scores, result.attention, strict=True)
            ]
            for sentence, prefix, source, result in zip(sentences, prefixes, sources, results, strict=True)
        ]

    def _prefix(self, sentence: Sentence) -> tuple[str, ...]:
        if (sentence.source, sentence.target) not in self._prefixes:
            raise LanguageError(f"This model does not translate {sentence.source} to {sentence.target}.")
        return self._prefixes[sentence.source, sentence.target]


def _hypothesis(
    text: str, source: list[str], skip: int, pieces: list[str], score: float, looks: list[list[float]]
) -> Hypothesis:
    limit = length_limit(len(source))  # its own, whatever else was in the batch
    finished, pieces = len(pieces) < limit, pieces[:limit]
    output = "".join(pieces).replace("▁", " ").strip()
    weights = np.array([row[skip : skip + len(source)] for row in looks[: len(pieces)]], np.float32)
    attention = Attention(locate(source, text), locate(pieces, output), weights.reshape(-1, len(source) or 1))
    return Hypothesis(output, score, finished, attention)
