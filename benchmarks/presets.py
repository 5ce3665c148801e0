"""Trains presets for equal time, and scores them on a test set beside the bundled models."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from translator_core import Translator
from translator_core.pictures.curves import Curve, draw_curves
from translator_core.runtime.folder import ModelFolder
from translator_core.training.corpus import Corpus
from translator_core.training.evaluation import evaluate
from translator_core.training.job import Budget, History, Job
from translator_core.training.run import train


@dataclass(frozen=True)
class Experiment:
    corpus: Corpus
    test: Path
    models: Path  # a new folder for what is trained
    plot: Path

    def run(self, runs: dict[str, tuple[Job, Budget]], others: tuple[str, ...] = ()) -> None:
        """`runs` holds what to train under each name. `others` are only scored."""
        rows, histories = [], {}
        for name, (job, budget) in runs.items():
            wall, cpu = time.perf_counter(), time.process_time()
            history = train(self.corpus, self.models / name, job, budget, Console(stderr=True))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            histories[name] = history
            cost = f"{wall / 60:.1f} | {cpu / wall:.2f} | {history.tokens / 1e6:.1f}"
            rows.append((name, self.models / name, cost))
        self._draw(histories, by_step=budget.minutes is None)
        source, target = self.corpus.source, self.corpus.target
        print(f"| Model | Minutes in all | Cores used | Million target tokens | To {target} | To {source} |")
        print("|---" * 6 + "|")
        for name, model, cost in [*rows, *((f"bundled {name}", name, "| |") for name in others)]:
            scores = (self._score(model, direction) for direction in ((source, target), (target, source)))
            print(f"| {name} | {cost} | {' | '.join(scores)} |")

    def _score(self, model: Path | str, direction: tuple[str, str]) -> str:
        """BLEU / chrF of the compiled model, through the whole text pipeline."""
        if direction not in ModelFolder.open(model).config.directions:
            return ""
        pairs = [(pair.source, pair.target) for pair in Corpus(self.test, *direction)]
        scores = evaluate(Translator(model, beam=1), pairs, direction).scores
        return f"{scores.bleu:.1f} / {scores.chrf:.1f}"

    def _draw(self, histories: dict[str, History], by_step: bool) -> None:
        def curves(measure: str) -> dict[str, Curve]:
            return {
                name: [(c.step if by_step else c.seconds / 60, getattr(c, measure)) for c in history.checks]
                for name, history in histories.items()
            }

        panels = {"Validation loss per token": curves("loss"), "Validation chrF": curves("chrf")}
        self.plot.write_bytes(draw_curves(panels, "Step" if by_step else "Minutes"))


app = typer.Typer(help=__doc__)
Language = Annotated[str, typer.Argument(help="The language beside English.")]


@app.command()
def compare(
    pairs: Path, test: Path, language: Language, models: Path, plot: Path, minutes: float = 5
) -> None:
    """The three CPU presets, and `small` again in a quarter of the time."""
    runs = {name: (Job(name), Budget(minutes)) for name in ("classic-char", "classic-word", "small")}
    runs["small-quarter"] = Job("small"), Budget(minutes / 4)
    experiment = Experiment(Corpus(pairs, "en", language), test, models, plot)
    experiment.run(runs, others=("char", "word") if language == "fr" else ())


@app.command()
def small(pairs: Path, test: Path, language: Language, models: Path, plot: Path, minutes: float = 19) -> None:
    """The default preset alone."""
    Experiment(Corpus(pairs, "en", language), test, models, plot).run(
        {"small": (Job("small"), Budget(minutes))}
    )


if __name__ == "__main__":
    app()
