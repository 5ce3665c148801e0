"""`tandem train`"""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer


def train(
    pairs: Annotated[Path, typer.Argument(help="Sentence pairs: TSV, CSV or JSON Lines, packed or not.")],
    source: Annotated[str, typer.Option("--from", help="One language, such as en.")],
    to: Annotated[str, typer.Option(help="The other language.")],
    out: Annotated[Path, typer.Option(help="The model folder to make.")],
    aligned: Annotated[
        Path | None, typer.Argument(help="If PAIRS holds only --from sentences: their translations.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(help="small (the default), classic-word, classic-char, word or char.")
    ] = None,
    init: Annotated[str | None, typer.Option(help="Continue from word, char or a model folder.")] = None,
    normalization: Annotated[
        Literal["layer", "batch", "none"] | None, typer.Option(help="layer by default.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="How long to train; 20 without --epochs.")] = None,
    epochs: Annotated[float | None, typer.Option(help="How many passes over the pairs.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides the split and the order.")] = 0,
) -> None:
    """Train a translator on PAIRS. Repeat the command to resume a run that was stopped."""
    from rich.console import Console

    from translator_core.training.corpus import Corpus
    from translator_core.training.job import Budget, Job

    job, budget = Job(preset, init, normalization, seed), Budget(minutes, epochs)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from translator_core.training import run

    run.train(Corpus(pairs, source, to, aligned), out, job, budget, Console())
