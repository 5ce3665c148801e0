"""Learns one SentencePiece vocabulary for both languages."""

import io
import re
from collections import Counter
from collections.abc import Sequence

from sentencepiece import SentencePieceTrainer

from translator_core.network.presets import Preset
from translator_core.runtime.vocabulary import END, PAD, PLACEHOLDERS, START, UNKNOWN, Vocabulary

COVERAGE = 0.9999  # of characters; rarer ones are spelled in bytes
MACHINE_TAGS = ("<bt>", "<mt>")  # a machine wrote the source, or the target
RESERVED = 300  # bytes, tags and placeholders


def train_vocabulary(texts: Sequence[str], languages: Sequence[str], preset: Preset) -> Vocabulary:
    size, symbols = preset.network.vocabulary, list(PLACEHOLDERS)
    # Chinese, say, needs thousands of pieces for its characters alone.
    characters = sorted(set().union(*texts))
    if preset.unit == "words":
        # Words are added to the characters, so that a rare word is spelled out instead of unknown.
        symbols += _commonest_words(texts, size - len(characters) - RESERVED)
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter([*texts, *characters]),
        model_writer=model,
        model_type="bpe" if preset.unit == "pieces" else "char",
        vocab_size=max(size, 2 * len(characters) + RESERVED),
        hard_vocab_limit=False,
        character_coverage=COVERAGE,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        pad_id=PAD,
        unk_id=UNKNOWN,
        bos_id=START,
        eos_id=END,
        control_symbols=[
            *(f"<2{language}>" for language in languages),
            "<informal>",
            "<formal>",
            *MACHINE_TAGS,
        ],
        user_defined_symbols=symbols,
        num_threads=1,
        minloglevel=2,
    )
    return Vocabulary(model.getvalue())


def _commonest_words(texts: Sequence[str], count: int) -> list[str]:
    words = Counter(
        word for text in texts for word in re.findall(r" ?[^\W\d_]+", f" {text}") if len(word) > 1
    )
    return [word.replace(" ", "▁") for word, times in words.most_common(count) if times > 1]
