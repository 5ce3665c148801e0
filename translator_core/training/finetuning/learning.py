"""The training itself: feedback in turn with replayed pairs, so that the model does not forget."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from random import Random

import keras
from numpy.typing import NDArray

from translator_core.engine import Sentence
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.network_engine import NetworkEngine
from translator_core.training.batches import bucketed
from translator_core.training.examples import Example, ExampleMaker, Lesson
from translator_core.training.job import Budget
from translator_core.training.trainer import Trainer

EPOCHS = 4
REPLAYS = 2  # for each pair of feedback
BATCH_TOKENS = 1200
DROPOUT = 0.1
LEARNING_RATE = 4e-4
KEPT_CHANGE = 0.7  # going only part of the way from the old weights keeps the gain and forgets less
WARMUP_STEPS = 8
MOST_REPLAYED = 5000
# Adam gives the faintest gradient a full step, which would wear away every word that the run never sees.
EPSILON = 1e-5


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
    trainer.optimizer.epsilon = EPSILON
    trainer.network.assign(before := model.weights())
    replay = _as_translated(model, replay, min(MOST_REPLAYED, EPOCHS * REPLAYS * len(feedback)))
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
    after = trainer.network.arrays()
    return {name: before[name] + KEPT_CHANGE * (after[name] - before[name]) for name in after}


def _as_translated(model: ModelFolder, replay: Sequence[Lesson], count: int) -> list[Lesson]:
    """A sample, with the model's own translations: the references would pull it towards their style."""
    sample = Random(0).sample(replay, min(count, len(replay)))
    sentences = [Sentence(lesson.source, *lesson.direction) for lesson in sample]
    found = NetworkEngine(model).translate(sentences, beam=1)
    return [
        lesson if "{" in lesson.source or not best.finished else lesson._replace(target=best.text)
        for lesson, (best, *_) in zip(sample, found, strict=True)
    ]


def _mixed(maker: ExampleMaker, feedback: Sequence[Lesson], replay: Sequence[Lesson]) -> Iterator[Example]:
    chance = Random(0)
    old = cycle(chance.sample(replay, len(replay)))
    while True:
        for lesson in chance.sample(feedback, len(feedback)):
            yield maker.plain(lesson, chance)
            for _ in range(REPLAYS):
                yield maker.varied(next(old), chance)
