"""What to train, and what a run keeps on disk so that it can be resumed."""

import re
from pathlib import Path
from typing import Literal

import msgspec

from translator_core.errors import TandemError
from translator_core.network.presets import PRESETS
from translator_core.runtime.config import ModelConfig
from translator_core.training.examples import Lesson

DEFAULT_MINUTES = 20


class TrainingError(TandemError):
    """Training cannot start or go on."""


class Job(msgspec.Struct, frozen=True):
    preset: str | None = None  # `small`, unless `init` names a model to continue from
    init: str | None = None
    normalization: Literal["layer", "batch", "none"] | None = None  # the preset's by default
    seed: int = 0
    learning_rate: float | None = None  # the peak; by default the preset's, or a low one with `init`
    placeholders: int | None = None  # how many to learn; by default 3, or as many as `init` knows
    average: int = 1  # above 1, the model is the mean of that many last checks, not the best one

    def __post_init__(self) -> None:
        if self.init and (self.preset or self.normalization):
            raise TrainingError(
                "--init keeps that model's network, so leave out --preset and --normalization."
            )
        if self.preset and self.preset not in PRESETS:
            raise TrainingError(f"No preset '{self.preset}': choose from {', '.join(PRESETS)}.")


class Budget(msgspec.Struct, frozen=True):
    """Training ends at whichever limit comes first."""

    minutes: float | None = None
    epochs: float | None = None

    def __post_init__(self) -> None:
        if not all(limit is None or limit > 0 for limit in (self.minutes, self.epochs)):
            raise TrainingError("--minutes and --epochs must be above zero.")

    def spent(self, seconds: float, epochs: float) -> float:
        """From 0 to 1."""
        minutes = self.minutes or (None if self.epochs else DEFAULT_MINUTES)
        shares = (seconds / 60 / minutes if minutes else 0, epochs / self.epochs if self.epochs else 0)
        return min(max(shares), 1)


class Setup(msgspec.Struct, frozen=True):
    """All that is settled before the first step."""

    job: Job
    corpus: str  # its files and their sizes
    config: ModelConfig
    validation: list[Lesson]
    epoch: int  # examples in one pass over the corpus
    batch_tokens: int
    learning_rate: float
    dropout: float
    guided: bool  # whether a head learns word alignments


class Check(msgspec.Struct, frozen=True):
    step: int
    seconds: float
    training_loss: float | None  # none before the first step
    loss: float
    chrf: float


class History(msgspec.Struct):
    steps: int = 0
    examples: int = 0
    tokens: int = 0
    seconds: float = 0
    checks: list[Check] = msgspec.field(default_factory=list)

    @property
    def best(self) -> Check:
        return max(self.checks, key=lambda check: (check.chrf, -check.loss))

    @property
    def stale_checks(self) -> int:
        """How many checks have passed since chrF or the loss last improved."""
        lowest = min(self.checks, key=lambda check: check.loss)
        return sum(check.step > max(self.best.step, lowest.step) for check in self.checks)


def check_language(code: str) -> None:
    if not re.fullmatch("[a-z]{2,3}", code):
        raise TrainingError(f"'{code}' is not a language code. Use one such as en, es or kab.")


def check_languages(source: str, target: str) -> None:
    check_language(source)
    check_language(target)
    if source == target:
        raise TrainingError("--from and --to must be different languages.")


def describe_files(*paths: Path | None) -> str:
    return " and ".join(f"{path.resolve()} ({path.stat().st_size:,} bytes)" for path in paths if path)
