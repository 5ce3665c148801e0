"""Translation quality: python -m benchmarks.quality PART EVAL_FOLDER [SET ...]."""

import argparse
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from translator_core import Translator, catalogue, pool
from translator_core.engine import Sentence
from translator_core.runtime import search
from translator_core.text.cleaning import plain
from translator_core.training.evaluation import score
from translator_core.translator import DEFAULT_BEAM

SETS = ("chat", "chat-written", "tatoeba", "flores")
TIMED_SENTENCES = 300


class TestSet(NamedTuple):
    name: str
    source: str
    target: str
    texts: list[str]
    references: list[str]

    def __str__(self) -> str:
        return f"{self.name:13} to {self.target}"


def read_sets(folder: Path, names: Sequence[str], every: int = 1) -> Iterator[TestSet]:
    """A file for the direction if there is one, as for `chat`, or else the English-French one reversed."""
    for name in names:
        for source, target in (("en", "fr"), ("fr", "en")):
            own = folder / f"{name}.{source}-{target}.tsv"
            lines = (own if own.exists() else folder / f"{name}.en-fr.tsv").read_text("utf-8").splitlines()
            rows = [line.split("\t")[:: 1 if own.exists() else -1] for line in lines[::every]]
            yield TestSet(name, source, target, [row[0] for row in rows], [row[1] for row in rows])


def translated(translator: Translator, test: TestSet, texts: list[str]) -> list[str]:
    return [each.text for each in translator.translate_many(texts, test.target, source=test.source)]


def report(label: object, outputs: list[str], test: TestSet) -> None:
    scores = score(outputs, test.references)
    print(f"{label}  BLEU {scores.bleu:.2f}  chrF {scores.chrf:.2f}", flush=True)


def pipeline(tests: list[TestSet], model: str, beam: int) -> None:
    translator = Translator(model, beam)
    for test in tests:
        report(test, translated(translator, test, test.texts), test)


def bare(tests: list[TestSet], model: str, beam: int) -> None:
    """The model alone, one line at a time. A name given to `tandem models add` works too."""
    engine = pool.engine_for(catalogue.open_model(model))
    for test in tests:
        if (test.source, test.target) in engine.directions:
            sentences = [Sentence(plain(text), test.source, test.target) for text in test.texts]
            report(test, [hypotheses[0].text for hypotheses in engine.translate(sentences, beam)], test)


def settings(tests: list[TestSet], model: str, beam: int) -> None:
    """Other beams and length penalties. Choose them on the `chat` set only."""
    for width, penalty in ((1, 1.0), (4, 1.0), (beam, 0.6), (beam, 1.4)):
        search.LENGTH_PENALTY = penalty
        translator = Translator(model, width)
        for test in tests:
            report(f"beam {width}, penalty {penalty}, {test}", translated(translator, test, test.texts), test)


def robustness(tests: list[TestSet], model: str, beam: int) -> None:
    """The cost in case-insensitive chrF of typing in lower case with no final punctuation."""
    translator = Translator(model, beam)
    for test in tests:
        careless = [text.lower().rstrip(" .!?…\u00a0\u202f") for text in test.texts]
        outputs = (translated(translator, test, texts) for texts in (test.texts, careless))
        before, after = (score(output, test.references, lowercase=True).chrf for output in outputs)
        print(f"{test}  {before:.2f} as typed, {after:.2f} careless: {after - before:+.2f}", flush=True)


def overhead(tests: list[TestSet], model: str, beam: int) -> None:
    """Median processor time for one sentence, through the engine alone and through everything."""
    engine = pool.engine_for(catalogue.open_model(model))
    sentences = [
        Sentence(plain(text), test.source, test.target)
        for test in tests
        for text in [text for text in test.texts if sum(map(text.count, ".!?")) == 1][
            : TIMED_SENTENCES // len(tests)
        ]
    ]
    for width in (1, 2, 4):
        translator = Translator(model, width)
        alone, whole = [], []
        for sentence in sentences:
            started = time.thread_time()
            engine.translate([sentence], width)
            middle = time.thread_time()
            translator.translate(sentence.text)
            alone.append(middle - started)
            whole.append(time.thread_time() - middle)
        a, b = (1000 * statistics.median(times) for times in (alone, whole))
        print(f"beam {width}: engine {a:.2f} ms, with the pipeline {b:.2f} ms ({b / a - 1:+.0%})")


def main() -> None:
    parts = {part.__name__: part for part in (pipeline, bare, settings, robustness, overhead)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS, help=f"default: {' '.join(SETS)}")
    parser.add_argument("--every", type=int, default=1, help="take one line in this many")
    parser.add_argument("--model", default="word")
    parser.add_argument("--beam", type=int, default=DEFAULT_BEAM)
    arguments = parser.parse_args()
    tests = list(read_sets(arguments.folder, arguments.sets, arguments.every))
    parts[arguments.part](tests, arguments.model, arguments.beam)


if __name__ == "__main__":
    main()
