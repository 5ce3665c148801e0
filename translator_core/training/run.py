"""One training run, from a corpus to a model folder."""

import itertools
import math
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

import keras
import tensorflow as tf
from numpy.typing import NDArray
from rich.console import Console

from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.vocabulary import Vocabulary
from translator_core.training.alignment import Aligner
from translator_core.training.batches import bucketed
from translator_core.training.corpus import Corpus
from translator_core.training.examples import Direction, Example, ExampleMaker, lessons
from translator_core.training.job import Budget, Check, History, Job, Setup, TrainingError, check_languages
from translator_core.training.preparation import identify, prepare
from translator_core.training.report import Report
from translator_core.training.trainer import Trainer, schedule
from translator_core.training.unseen import told_apart
from translator_core.training.validation import Validator, translation_validator
from translator_core.training.workspace import Workspace

CHECKS = 10  # in a run; more if either limit below comes sooner
CHECK_SECONDS = 300
CHECK_EPOCHS = 4
PATIENCE = 5  # checks
SAMPLE_EXAMPLES = 50_000  # looked through for pieces that are new to a model


def train(corpus: Corpus, out: Path, job: Job, budget: Budget, console: Console) -> History:
    check_languages(corpus.source, corpus.target)
    workspace, report = Workspace(out), Report(out, console)
    preparing = partial(prepare, corpus, job, workspace.shards, report.say)
    new_run = partial(_TranslationRun, (corpus.source, corpus.target))
    return carry_out(identify(corpus), job, budget, preparing, new_run, workspace, report)


def carry_out(
    origin: str,
    job: Job,
    budget: Budget,
    preparing: Callable[[], tuple[Setup, Vocabulary]],
    new_run: Callable[[Setup, Vocabulary, Workspace, Report], "Run"],
    workspace: Workspace,
    report: Report,
) -> History:
    """Trains, or resumes the workspace's unfinished run. The best weights so far are always a model there."""
    out = workspace.out
    with workspace.claimed():
        if not (prepared := workspace.load_setup()):
            prepared = preparing()
            workspace.save_setup(*prepared)
        setup, vocabulary = prepared
        if (setup.job, setup.corpus) != (job, origin):
            raise TrainingError(
                f"{out} holds an unfinished run with other options or data ({setup.corpus}). "
                "Repeat its command to resume it, or choose another --out."
            )
        return new_run(setup, vocabulary, workspace, report).finish(budget)


class Run(ABC):
    """The loop, whatever the network reads."""

    def __init__(self, setup: Setup, vocabulary: Vocabulary, workspace: Workspace, report: Report) -> None:
        self.setup, self.vocabulary, self.workspace, self.report = setup, vocabulary, workspace, report
        keras.utils.set_random_seed(setup.job.seed)
        self.trainer = Trainer(setup.config, setup.dropout, setup.batch_tokens)
        self.validator = self.new_validator()
        self.history = History()
        report.summary(self.trainer.network, self.trainer.strategy.num_replicas_in_sync)
        if checkpoint := workspace.load_checkpoint():
            state, self.history = checkpoint
            self.trainer.restore(state)
            report.say(f"Resuming at step {self.history.steps:,}.")
        elif setup.job.init:
            self.trainer.network.assign(self.starting_weights(ModelFolder.open(setup.job.init)))
            self._check(training_loss=None)

    @abstractmethod
    def new_validator(self) -> Validator: ...

    @abstractmethod
    def batches(self, skip: int) -> tuple[tf.data.Dataset, Aligner | None]:
        """Sources and targets without end, after the first `skip` examples."""

    def starting_weights(self, model: ModelFolder) -> Mapping[str, NDArray]:
        return model.weights()

    def weights(self) -> dict[str, NDArray]:
        return self.trainer.network.arrays()

    def finish(self, budget: Budget) -> History:
        steps = self._steps(budget)
        with _deferred_interrupt() as interrupted, self.report.bar:
            while not self._is_done(budget):
                training_loss = self._train_until_check(steps, budget, interrupted)
                if interrupted.is_set():
                    self.workspace.save_checkpoint(self.trainer.state(), self.history)
                    self.report.say(f"Stopped at step {self.history.steps:,}. The same command resumes.")
                    raise KeyboardInterrupt
                self._check(training_loss)
        self.report.say(f"Saved {self._settle()} in {self.workspace.out}.")
        return self.history

    def _settle(self) -> str:
        """Leaves the final model in the folder, and says which it is."""
        if self.setup.job.average == 1:
            return f"the model of step {self.history.best.step:,} (chrF {self.history.best.chrf:.1f})"
        weights, count = self.workspace.mean_of_recent()
        self.trainer.network.assign(weights)
        ModelFolder.write(self.workspace.out, self.setup.config, self.vocabulary, self.weights())
        return f"the mean of the last {count} checks (chrF {self.validator()[1]:.1f})"

    def _is_done(self, budget: Budget) -> bool:
        checks = self.history.checks
        if not checks or checks[-1].step < self.history.steps:
            return False
        if self.history.stale_checks >= PATIENCE:
            self.report.say(f"Stopping early: no gain in {PATIENCE} checks.")
            return True
        return self._spent(budget) >= 1

    def _spent(self, budget: Budget) -> float:
        return budget.spent(self.history.seconds, self.history.examples / self.setup.epoch)

    def _train_until_check(
        self, steps: Iterator[float], budget: Budget, interrupted: threading.Event
    ) -> float:
        """Returns the mean loss per token."""
        history, total = self.history, 0.0
        tokens, seconds, examples = history.tokens, history.seconds, history.examples
        goal = min(math.floor(self._spent(budget) * CHECKS + 1) / CHECKS, 1)
        for loss in steps:
            total += loss
            if (
                interrupted.is_set()
                or self._spent(budget) >= goal
                or history.seconds - seconds >= CHECK_SECONDS
                or history.examples - examples >= CHECK_EPOCHS * self.setup.epoch
            ):
                break
        return total / (history.tokens - tokens)

    def _steps(self, budget: Budget) -> Iterator[float]:
        """Trains a step for each item, and yields its summed loss."""
        setup, history = self.setup, self.history
        started = time.monotonic() - history.seconds
        steps = self.trainer.steps(*self.batches(history.examples))
        while True:
            self.trainer.optimizer.learning_rate = setup.learning_rate * schedule(
                history.steps, self._spent(budget)
            )
            loss, tokens, examples = next(steps)
            if not math.isfinite(loss):
                raise TrainingError(f"Training diverged at step {history.steps:,}. Try layer normalization.")
            history.steps += 1
            history.tokens += tokens
            history.examples += examples
            history.seconds = time.monotonic() - started
            self.report.step(self._spent(budget), history.examples / setup.epoch, history)
            yield loss

    def _check(self, training_loss: float | None) -> None:
        history = self.history
        loss, chrf, outputs = self.validator()
        history.checks.append(Check(history.steps, history.seconds, training_loss, loss, chrf))
        if history.best is history.checks[-1]:
            ModelFolder.write(self.workspace.out, self.setup.config, self.vocabulary, self.weights())
        if (average := self.setup.job.average) > 1:
            self.workspace.save_recent(self.trainer.network.arrays(), slot=len(history.checks) % average)
        self.workspace.save_checkpoint(self.trainer.state(), history)
        self.report.check(history, self.validator.lessons, outputs)


class _TranslationRun(Run):
    def __init__(
        self, forward: Direction, setup: Setup, vocabulary: Vocabulary, workspace: Workspace, report: Report
    ) -> None:
        self.forward, self.maker = forward, ExampleMaker(setup.config, vocabulary)
        super().__init__(setup, vocabulary, workspace, report)

    def new_validator(self) -> Validator:
        return translation_validator(self.trainer.network, self.maker, self.setup.validation)

    def starting_weights(self, model: ModelFolder) -> Mapping[str, NDArray]:
        sample = itertools.islice(self._examples(0), min(self.setup.epoch, SAMPLE_EXAMPLES))
        return told_apart(
            model.weights(), self.vocabulary, {piece for each in sample for piece in each.target}
        )

    def batches(self, skip: int) -> tuple[tf.data.Dataset, Aligner | None]:
        setup = self.setup
        sizes = setup.batch_tokens, setup.config.max_tokens
        aligner = None
        if setup.guided:
            sample = bucketed(itertools.islice(self._examples(0), setup.epoch), *sizes)
            aligner = Aligner(self.maker.vocabulary, setup.config.unit == "char", sample.as_numpy_iterator())
        return bucketed(self._examples(skip), *sizes), aligner

    def _examples(self, skip: int) -> Iterator[Example]:
        """Epoch after epoch, each in an order of its own that a resumed run finds again."""
        first, skip = divmod(skip, self.setup.epoch)
        for epoch in itertools.count(first):
            order, noise = (Random(f"{self.setup.job.seed} {epoch} {use}") for use in ("order", "noise"))
            stream = lessons(
                self.workspace.shards.shuffled(order), self.forward, self.setup.config.directions
            )
            for lesson in itertools.islice(stream, skip if epoch == first else 0, None):
                yield self.maker.varied(lesson, noise)


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C or a request to terminate waits for the step to end, so that no work is lost."""
    interrupted = threading.Event()
    before = {
        kind: signal.signal(kind, lambda *_: interrupted.set()) for kind in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield interrupted
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)
