"""Trains a caption model with the translator's trainer: patches of a photo stand in for the source."""

import hashlib
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import tensorflow as tf
from msgspec.structs import replace
from numpy.typing import NDArray
from rich.console import Console

from translator_core.captioning.dataset import read_dataset
from translator_core.captioning.encoder import ImageEncoder
from translator_core.captioning.features import Extracted, extract
from translator_core.captioning.scenes import MOST_SCENES, Scenes
from translator_core.captioning.sentences import as_phrase
from translator_core.network.presets import Preset
from translator_core.runtime.config import PHOTO, ModelConfig, NetworkConfig
from translator_core.runtime.vocabulary import END, Vocabulary
from translator_core.training.batches import padded
from translator_core.training.corpus import Skipped
from translator_core.training.examples import Lesson
from translator_core.training.job import Budget, History, Job, Setup, TrainingError, check_language
from translator_core.training.report import Report
from translator_core.training.run import Run, carry_out
from translator_core.training.validation import BATCH, Validator
from translator_core.training.vocabulary import train_vocabulary
from translator_core.training.workspace import Workspace

IMAGE_ENCODER = "facebook/dinov2-small"
PRESET = Preset(
    NetworkConfig(
        cell="lstm",
        width=256,
        feed_forward=512,
        recurrent_layers=0,
        self_attention_layers=0,
        decoder_layers=2,
        heads=4,
        attention_width=64,
        vocabulary=2000,
    ),
    unit="pieces",
    max_tokens=48,
    batch_tokens=1300,
    learning_rate=4e-3,
    dropout=0.2,
)
SHOWN_PATCHES = 32  # drawn afresh for each example: less work, and less learning by heart
FEWEST_PHOTOS = 20
VALIDATION_PHOTOS = 500  # at most; a twentieth of the photos if they come with no dev split
SORTED_BATCHES = 20  # this many batches' captions are sorted by length, to save padding


def train(
    photos: Path, captions: Path | None, language: str, out: Path, job: Job, budget: Budget, console: Console
) -> History:
    check_language(language)
    if job.preset or job.init or job.normalization or job.placeholders is not None:
        raise TrainingError("--preset, --init, --normalization and --placeholders are not for photos.")
    workspace, report = Workspace(out), Report(out, console)
    album = _Album(photos, captions, language, report)
    return carry_out(
        album.origin, job, budget, partial(album.prepare, job), partial(_CaptionRun, album), workspace, report
    )


class _Album:
    """The photos of one run. Those of a test split are never opened."""

    def __init__(self, photos: Path, captions: Path | None, language: str, report: Report) -> None:
        self._language, self._report, self._skipped = language, report, Skipped()
        self._photos = [it for it in read_dataset(photos, captions, self._skipped) if it.split != "test"]
        contents = repr([(it.file.path.name, it.split, it.captions) for it in self._photos])
        self.origin = (
            f"{language} captions of {photos.resolve()} ({hashlib.sha256(contents.encode()).hexdigest()[:8]})"
        )

    @cached_property
    def split(self) -> tuple[list[Extracted], list[Extracted]]:
        """For training, and for validation."""
        found = extract(self._photos, ImageEncoder(IMAGE_ENCODER), self._report)
        found.sort(key=lambda it: it.path.name)  # by digest, which shuffles them
        held = [it for it in found if it.photo.split == "dev"]
        if len(held) in (0, len(found)):  # COCO's val2017, say, may be all that there is
            held = found[: max(1, len(found) // 20)]
        copies = {it.path for it in held}
        training = [it for it in found if it.path not in copies]
        if len(training) < FEWEST_PHOTOS:
            problem = (
                f"Training needs {FEWEST_PHOTOS} photos besides those held out, and found {len(training)}"
            )
            raise TrainingError(". ".join([problem, *self._skipped.report()]) + ".")
        return training, held[:VALIDATION_PHOTOS]

    def prepare(self, job: Job) -> tuple[Setup, Vocabulary]:
        (training, validation), direction = self.split, (PHOTO, self._language)
        phrases = [as_phrase(caption) for it in training for caption in it.photo.captions]
        vocabulary = train_vocabulary(phrases, [], PRESET)
        network = replace(PRESET.network, vocabulary=len(vocabulary), image_features=training[0].width)
        for line in self._skipped.report():
            self._report.say(line)
        self._report.say(
            f"{len(training):,} photos with {len(phrases):,} captions to train on, "
            f"and {len(validation):,} to validate on."
        )
        config = ModelConfig(
            unit="word",
            directions=(direction,),
            max_tokens=PRESET.max_tokens,
            network=network,
            placeholders=0,
            formality=(),
            image_encoder=IMAGE_ENCODER,
        )
        setup = Setup(
            job=job,
            corpus=self.origin,
            config=config,
            validation=[
                Lesson(it.photo.file.path.name, as_phrase(it.photo.captions[0]), direction)
                for it in validation
            ],
            epoch=len(phrases),
            batch_tokens=PRESET.batch_tokens,
            learning_rate=job.learning_rate or PRESET.learning_rate,
            dropout=PRESET.dropout,
            guided=False,
        )
        return setup, vocabulary


class _CaptionRun(Run):
    def __init__(
        self, album: _Album, setup: Setup, vocabulary: Vocabulary, workspace: Workspace, report: Report
    ) -> None:
        self._training, self._validation = album.split
        self._scenes = Scenes.learn(_summaries(self._training[:MOST_SCENES]), _summaries(self._validation))
        super().__init__(setup, vocabulary, workspace, report)

    def new_validator(self) -> Validator:
        photos, batches = self._validation, []
        for first in range(0, len(photos), BATCH):
            part = photos[first : first + BATCH]
            targets = padded([self._ids(it.photo.captions[0]) for it in part])
            batches.append((np.stack([it.features()[1:] for it in part]), targets))
        references = [list(map(as_phrase, it.photo.captions)) for it in photos]
        return Validator(self.trainer.network, self.vocabulary, self.setup.validation, batches, references)

    def batches(self, skip: int) -> tuple[tf.data.Dataset, None]:
        patches = tf.TensorSpec((None, None, self.setup.config.network.image_features), tf.float16)
        signature = patches, tf.TensorSpec((None, None), tf.int32)
        return tf.data.Dataset.from_generator(partial(self._stream, skip), output_signature=signature), None

    def weights(self) -> dict[str, NDArray]:
        return super().weights() | self._scenes.arrays()

    def _stream(self, skip: int) -> Iterator[tuple[NDArray, NDArray]]:
        examples = [(it, self._ids(caption)) for it in self._training for caption in it.photo.captions]
        tokens = sum(len(ids) for _, ids in examples)
        size = max(1, min(self.setup.batch_tokens * len(examples) // tokens, len(examples) // SORTED_BATCHES))
        chance = np.random.default_rng([self.setup.job.seed, skip])
        while True:
            order = chance.permutation(len(examples))
            for first in range(0, len(order), size * SORTED_BATCHES):
                alike = sorted(
                    (examples[i] for i in order[first : first + size * SORTED_BATCHES]),
                    key=lambda it: len(it[1]),
                )
                for start in chance.permutation(range(0, len(alike), size)):
                    photos, targets = zip(*alike[start : start + size], strict=True)
                    shown = [chance.choice(it.features()[1:], SHOWN_PATCHES, replace=False) for it in photos]
                    yield np.stack(shown), padded(targets)

    def _ids(self, caption: str) -> list[int]:
        return [*self.vocabulary.encode(as_phrase(caption)), END][: self.setup.config.max_tokens]


def _summaries(photos: list[Extracted]) -> NDArray[np.float32]:
    return np.stack([it.features()[0].astype(np.float32) for it in photos])
