"""The training itself: feedback in turn with replayed pairs, so that the model does not forget."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from random import Random

import keras
from numpy.typing import NDArray

from translator_core.runtime.folder import ModelFolder
from translator_core.training.batches import bucketed
from translator_core.training.examples import Example, ExampleMaker, Lesson
from translator_core.training.job import Budget
from translator_core.training.trainer import Trainer

EPOCHS = 5
REPLAYS = 2  # for each pair of feedback
BATCH_TOKENS = 1200
DROPOUT = 0.1
LEARNING_RATE = 3e-4
WARMUP_STEPS = 8


def learn(
    model: ModelFolder,
    feedback: Sequence[Lesson],
    replay: Sequence[Lesson],
    minutes: float,
    advance: Callable[[float], None],
) -> dict[str, NDArray]:
    """Returns the new weights. `advance` is told how much is done, from 0 to 1."""
    started, budget = time.monotonic(), Budget(minutes, EPOCHS)
    keras.utils.set_random_seed(0)
    maker = ExampleMaker(model.config, model.vocabulary)
    tokens = sum(len(model.vocabulary.encode(lesson.target)) for lesson in feedback)
    batch_tokens = min(BATCH_TOKENS, max(100, tokens // 5))  # a little feedback still needs some steps
    trainer = Trainer(model.config, DROPOUT, batch_tokens, adam=True)
    trainer.network.assign(model.weights())
    steps = trainer.steps(
        bucketed(_mixed(maker, feedback, replay), batch_tokens, model.config.max_tokens), None
    )
    step, examples, spent = 0, 0, 0.0
    while spent < 1:
        step += 1
        trainer.optimizer.learning_rate = LEARNING_RATE * min(step / WARMUP_STEPS, 1.1 - spent, 1)
        examples += next(steps)[2]
        spent = budget.spent(time.monotonic() - started, examples / (1 + REPLAYS) / len(feedback))
        advance(spent)
    return trainer.network.arrays()


def _mixed(maker: ExampleMaker, feedback: Sequence[Lesson], replay: Sequence[Lesson]) -> Iterator[Example]:
    chance = Random(0)
    old = cycle(chance.sample(replay, len(replay)))
    while True:
        for lesson in chance.sample(feedback, len(feedback)):
            yield maker.plain(lesson, chance)
            for _ in range(REPLAYS):
                yield maker.varied(next(old), chance)
