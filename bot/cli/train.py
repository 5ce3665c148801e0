"""`tandem train`"""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer


def train(
    pairs: Annotated[
        Path,
        typer.Argument(
            help="Sentence pairs: TSV, CSV, JSON Lines or a TOML mix of such. Or a folder or zip of photos."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The model folder to make.")],
    aligned: Annotated[
        Path | None,
        typer.Argument(help="If PAIRS holds only one side: the translations, or the photos' captions."),
    ] = None,
    source: Annotated[str | None, typer.Option("--from", help="One language, such as en.")] = None,
    to: Annotated[str | None, typer.Option(help="The other language; for captions, en by default.")] = None,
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
    learning_rate: Annotated[
        float | None, typer.Option(min=1e-7, max=1, help="The peak; the preset's, or a low one with --init.")
    ] = None,
    placeholders: Annotated[
        int | None, typer.Option(min=0, max=8, help="How many links or handles a sentence can carry.")
    ] = None,
    average: Annotated[
        int, typer.Option(min=1, max=10, help="End with the mean of this many last checks, not the best.")
    ] = 1,
) -> None:
    """Train a translator or a caption model. Repeat the command to resume a run that was stopped."""
    from rich.console import Console

    from translator_core.captioning.dataset import holds_photos
    from translator_core.training.corpus import Corpus
    from translator_core.training.job import Budget, Job, TrainingError

    job, budget = (
        Job(preset, init, normalization, seed, learning_rate, placeholders, average),
        Budget(minutes, epochs),
    )
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if holds_photos(pairs):
        from translator_core.captioning import training

        training.train(pairs, aligned, to or source or "en", out, job, budget, Console())
    elif source and to:
        from translator_core.training import run
        from translator_core.training.mix import Mix

        reader = Mix if pairs.suffix.lower() == ".toml" else Corpus
        run.train(reader(pairs, source, to, aligned), out, job, budget, Console())
    else:
        raise TrainingError(
            f"{pairs} is no folder or zip of photos, and sentence pairs need --from and --to."
        )
