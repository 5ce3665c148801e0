"""`tandem finetune`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.feedback import in_database


def finetune(
    pairs: Annotated[Path | None, typer.Argument(help="Default: the feedback in the database.")] = None,
    source: Annotated[str | None, typer.Option("--from", help="The language of the file's sources.")] = None,
    to: Annotated[str | None, typer.Option(help="The language of its translations.")] = None,
    replay: Annotated[
        Path | None, typer.Option(help="Pairs like those that the model was trained on.")
    ] = None,
    check: Annotated[Path | None, typer.Option(help="Pairs that it was never trained on.")] = None,
    minutes: Annotated[float, typer.Option(min=0.1, help="The most time to train for.")] = 7,
) -> None:
    """Teach the active model its corrections, and promote the result if it is better."""
    from rich.console import Console

    from translator_core.training.corpus import Corpus
    from translator_core.training.finetuning import run
    from translator_core.training.finetuning.junk import Feedback

    console = Console()
    if pairs:
        if not (source and to):
            raise typer.BadParameter("A file of pairs needs --from and --to.")
        feedback = run.read_feedback(corpus := Corpus(pairs, source, to))
        for line in corpus.skipped.report():
            print(line)
    else:
        from bot.store.review import training_pairs

        feedback = [
            Feedback(
                pair.source,
                pair.target,
                (pair.source_language, pair.target_language),
                corrected=pair.kind == "correction",
                author=pair.author,
                approved=pair.review == "approved",
            )
            for pair in in_database(training_pairs)
        ]
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if hasattr(os, "nice"):
        os.nice(10)  # a running bot comes first
    run.finetune(feedback, replay, check, minutes, console)
