"""`tandem evaluate`"""

from pathlib import Path
from typing import Annotated, Literal

import typer


def evaluate(
    pairs: Annotated[Path, typer.Argument(help="Sentences and their reference translations.")],
    source: Annotated[str, typer.Option("--from", help="The language to translate from.")],
    to: Annotated[str, typer.Option(help="The language of the references.")],
    model: Annotated[str | None, typer.Option(help="A name or a folder. Default: the active model.")] = None,
    beam: Annotated[int, typer.Option(min=1, help="How many hypotheses to follow.")] = 2,
    formality: Annotated[Literal["informal", "formal"], typer.Option(help="Tu or vous.")] = "informal",
) -> None:
    """Score a model on PAIRS with BLEU and chrF."""
    from rich.console import Console
    from rich.progress import Progress

    from translator_core import Translator
    from translator_core.training import evaluation
    from translator_core.training.corpus import Corpus

    corpus = Corpus(pairs, source, to)
    rows = [(pair.source, pair.target) for pair in corpus]
    for line in corpus.skipped.report():
        typer.echo(line, err=True)
    translator = Translator(model, beam)
    console = Console(stderr=True)
    with Progress(console=console) as progress:
        task = progress.add_task("Translating", total=len(rows))
        result = evaluation.evaluate(
            translator, rows, (source, to), formality, lambda n: progress.advance(task, n)
        )
    scores = result.scores
    print(f"{len(rows):,} pairs, {source} to {to}, {result.model_version}, beam {beam}")
    print(f"BLEU   {scores.bleu:.1f}  {scores.bleu_signature}")
    print(f"chrF   {scores.chrf:.1f}  {scores.chrf_signature}")
    print(f"Speed  {result.sentences_per_second:,.0f} sentences/s, {result.words_per_second:,.0f} words/s")
