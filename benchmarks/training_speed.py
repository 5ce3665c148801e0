"""The speed of Tandem's training step beside a plain Keras `fit`, and where a step's time goes."""

import itertools
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import keras
import numpy as np
import tensorflow as tf
import typer
from tensorflow.tsl.profiler.protobuf import xplane_pb2

from translator_core.network.network import Network
from translator_core.runtime.vocabulary import PAD, START
from translator_core.training.alignment import Aligner
from translator_core.training.batches import bucketed, padded
from translator_core.training.corpus import Corpus
from translator_core.training.examples import Example, ExampleMaker, lessons
from translator_core.training.job import Job, Setup
from translator_core.training.preparation import prepare
from translator_core.training.shards import Shards
from translator_core.training.trainer import Trainer

PLAIN_BATCH = 64  # sentences, as in the Keras examples
ROUNDS = 3


class PlainModel(keras.Model):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def call(self, inputs: tuple) -> tf.Tensor:
        return self.network.logits(self.network(inputs)[0])


def plain_fit(setup: Setup, examples: list[Example]) -> Callable[[], int]:
    """Adam, float32 and a masked loss, on ready batches that are each padded to their longest sentence."""

    def batches() -> Iterator[tuple]:
        for first in range(0, len(examples), PLAIN_BATCH):
            source, target = map(padded, zip(*examples[first : first + PLAIN_BATCH], strict=True))
            yield (source, np.pad(target[:, :-1], ((0, 0), (1, 0)), constant_values=START)), target

    dataset = tf.data.experimental.from_list(list(batches()))
    model = PlainModel(Network(setup.config.network, setup.dropout))
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=PAD))

    def run() -> int:
        model.fit(dataset, verbose=0, shuffle=False)
        return sum(len(example.target) for example in examples)

    return run


def profile(run: Callable[[], int], folder: Path) -> None:
    with tf.profiler.experimental.Profile(str(folder)):
        run()
    trace = xplane_pb2.XSpace.FromString(next(folder.rglob("*.xplane.pb")).read_bytes())
    times: Counter[str] = Counter()
    for plane in trace.planes:
        for event in itertools.chain.from_iterable(line.events for line in plane.lines):
            name = plane.event_metadata[event.metadata_id].name
            if name.count(":") == 1 and not name.endswith("IteratorGetNext") and " " not in name:
                times["matrix products" if "MatMul" in name.split(":")[1] else name.split(":")[1]] += (
                    event.duration_ps
                )
    print("\n| Operation | Share of a step |\n|---|---|")
    for name, duration in times.most_common(12):
        print(f"| {name} | {duration / times.total():.0%} |")


def main(pairs: Path, source: str, target: str, preset: str = "small", steps: int = 20) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        shards = Shards(Path(scratch) / "pairs")
        setup, vocabulary = prepare(Corpus(pairs, source, target), Job(preset), shards, print)
        maker, sizes = ExampleMaker(setup.config, vocabulary), (setup.batch_tokens, setup.config.max_tokens)

        def examples() -> Iterator[Example]:
            chance = Random(0)
            for lesson in lessons(shards.shuffled(chance), (source, target), setup.config.directions):
                yield maker.varied(lesson, chance)

        aligner = Aligner(
            vocabulary, setup.config.unit == "char", bucketed(examples(), *sizes).as_numpy_iterator()
        )
        trainer = Trainer(setup.config, setup.dropout, setup.batch_tokens)
        stream = trainer.steps(bucketed(examples(), *sizes), aligner if setup.guided else None)
        runs = {
            "Keras `fit`": plain_fit(setup, list(itertools.islice(examples(), steps * PLAIN_BATCH))),
            "`tandem train`": lambda: sum(tokens for _, tokens, _ in itertools.islice(stream, steps)),
        }
        speeds: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
        for _, (name, run) in itertools.product(range(1 + ROUNDS), runs.items()):
            wall, cpu = time.perf_counter(), time.process_time()
            tokens = run()
            speeds[name].append((tokens / (time.perf_counter() - wall), tokens / (time.process_time() - cpu)))
        print("\n| Loop | Target tokens a second | A second of CPU time |\n|---|---|---|")
        for name, rounds in speeds.items():
            wall, cpu = np.median(rounds[1:], axis=0)  # the first round traces the graph
            print(f"| {name} | {wall:,.0f} | {cpu:,.0f} |")
        profile(runs["`tandem train`"], Path(scratch))


if __name__ == "__main__":
    typer.run(main)
