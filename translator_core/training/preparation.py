"""From a corpus to shards, a validation set, a vocabulary and the settings of a run."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from msgspec.structs import replace

from translator_core.network.presets import PRESETS, Preset
from translator_core.runtime.config import ModelConfig
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.vocabulary import PLACEHOLDERS, Vocabulary
from translator_core.text.cleaning import plain
from translator_core.training import formality
from translator_core.training.corpus import Corpus, Pair
from translator_core.training.examples import lessons
from translator_core.training.job import Job, Setup, TrainingError, describe_files
from translator_core.training.shards import Shards
from translator_core.training.vocabulary import train_vocabulary

FEWEST_PAIRS = 20
VALIDATION_PAIRS = 400  # or a twentieth of a small corpus
VOCABULARY_PAIRS = 100_000
LONGEST_TEXT = 2000  # characters; far past what any preset takes
SPECIAL_TOKENS = 3  # two tags and the end
SMALL_CORPUS = 30_000  # pairs; fewer need dropout
STEPS_PER_EPOCH = 30  # at least, as far as smaller batches can give them
CONTINUING_RATE = 3e-4


def prepare(corpus: Corpus, job: Job, shards: Shards, say: Callable[[str], None]) -> tuple[Setup, Vocabulary]:
    start = ModelFolder.open(job.init) if job.init else None
    preset = PRESETS[start.config.unit if start else job.preset or "small"]
    forward = corpus.source, corpus.target
    if start and not {forward, forward[::-1]} & set(start.config.directions):
        raise TrainingError(
            f"The model {job.init} has no vocabulary for {corpus.source} and {corpus.target}."
        )

    found, repeats = shards.fill(_cleaned(corpus))
    _require_enough(found, corpus)
    held_out = shards.hold_out(min(VALIDATION_PAIRS, found // 20), job.seed)
    vocabulary = start.vocabulary if start else _learn_vocabulary(shards, corpus, preset)
    room = start.config.max_tokens if start else preset.max_tokens
    lengths = _drop_long(shards, vocabulary, room, corpus)
    pairs, tokens = lengths.total(), sum(length * count for length, count in lengths.items())
    held_out = [pair for pair in held_out if _length(pair, vocabulary) <= room]
    _require_enough(pairs + len(held_out), corpus)

    config = start.config if start else _configure(job, preset, forward, vocabulary, max(lengths, default=0))
    if job.placeholders is not None:
        config = replace(config, placeholders=job.placeholders)
    validation = list(lessons(held_out, forward, config.directions))
    epoch = sum(1 for _ in lessons(shards.shuffled(Random(0)), forward, config.directions))
    if not (validation and epoch):
        raise TrainingError(f"Too few pairs of {corpus.path} suit this model's directions and length.")
    for line in corpus.skipped.report():
        say(line)
    say(f"{pairs:,} pairs to train on and {len(held_out):,} to validate on; {repeats:,} repeats dropped.")
    say(f"For example, {corpus.source}: {held_out[0].source}  {corpus.target}: {held_out[0].target}")
    setup = Setup(
        job=job,
        corpus=identify(corpus),
        config=config,
        validation=validation,
        epoch=epoch,
        batch_tokens=min(preset.batch_tokens, max(200, tokens // STEPS_PER_EPOCH)),
        learning_rate=job.learning_rate or (CONTINUING_RATE if start else preset.learning_rate),
        dropout=max(preset.dropout, 0.1 * (pairs < SMALL_CORPUS)),
        guided=not (config.network.classic or start),
    )
    return setup, vocabulary


def identify(corpus: Corpus) -> str:
    return f"{corpus.source} to {corpus.target} from {describe_files(corpus.path, corpus.target_path)}"


def _cleaned(corpus: Corpus) -> Iterator[Pair]:
    for pair in corpus:
        if max(len(pair.source), len(pair.target)) > LONGEST_TEXT:
            corpus.skipped.add(pair.line, "too long")
        elif (source := plain(pair.source)) and (target := plain(pair.target)):
            yield pair._replace(source=source, target=target)
        else:
            corpus.skipped.add(pair.line, "one side is missing")


def _require_enough(pairs: int, corpus: Corpus) -> None:
    if pairs < FEWEST_PAIRS:
        problem = (
            f"Training needs {FEWEST_PAIRS} different pairs or more, and {corpus.path} has {pairs} usable"
        )
        raise TrainingError(". ".join([problem, *corpus.skipped.report()]) + ".")


def _learn_vocabulary(shards: Shards, corpus: Corpus, preset: Preset) -> Vocabulary:
    sample = [text for pair in islice(shards.shuffled(Random(0)), VOCABULARY_PAIRS) for text in pair[:2]]
    if not sample:
        raise TrainingError(f"The pairs of {corpus.path} are too alike to hold any out for validation.")
    return train_vocabulary(sample, (corpus.source, corpus.target), preset)


def _length(pair: Pair, vocabulary: Vocabulary) -> int:
    return max(len(vocabulary.encode(text)) for text in pair[:2]) + SPECIAL_TOKENS


def _drop_long(shards: Shards, vocabulary: Vocabulary, room: int, corpus: Corpus) -> Counter[int]:
    """Returns how many pairs of each length stay."""
    lengths: Counter[int] = Counter()

    def fits(pair: Pair) -> bool:
        if (length := _length(pair, vocabulary)) > room:
            corpus.skipped.add(pair.line, "too long")
            return False
        lengths[length] += 1
        return True

    shards.keep(fits)
    return lengths


def _configure(
    job: Job, preset: Preset, forward: tuple[str, str], vocabulary: Vocabulary, longest: int
) -> ModelConfig:
    directions = (forward, forward[::-1]) if preset.both_ways else (forward,)
    normalization = job.normalization or preset.network.normalization
    return ModelConfig(
        unit="char" if preset.unit == "characters" else "word",
        directions=directions,
        max_tokens=min(longest + 2 * len(PLACEHOLDERS), preset.max_tokens),  # they are added to sentences
        network=replace(preset.network, vocabulary=len(vocabulary), normalization=normalization),
        placeholders=3,
        formality=tuple(target for _, target in directions if target in formality.LANGUAGES),
        alignment_head=0,
    )
