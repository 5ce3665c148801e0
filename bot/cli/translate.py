"""`tandem translate`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from translator_core.errors import TandemError


def translate(
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it, each line of standard input is translated.")
    ] = None,
    source: Annotated[str | None, typer.Option("--from", help="Default: detect it.")] = None,
    to: Annotated[str | None, typer.Option(help="Default: the model's other language.")] = None,
    model: Annotated[str | None, typer.Option(help="A name or a folder. Default: the active model.")] = None,
    beam: Annotated[int, typer.Option(min=1, help="How many hypotheses to follow.")] = 2,
    formality: Annotated[Literal["informal", "formal"], typer.Option(help="Tu or vous.")] = "informal",
    glossary: Annotated[Path | None, typer.Option(help="A CSV file of terms and translations.")] = None,
    attention: Annotated[Path | None, typer.Option(help="Draw the attention into this PNG file.")] = None,
) -> None:
    """Translate TEXT, or standard input line by line."""
    from bot.cli.lines import waiting_lines
    from translator_core import Glossary, Translator

    if attention and not text:
        raise TandemError("--attention draws one message: give the TEXT to translate.")
    terms = Glossary.from_csv(glossary) if glossary else None
    translator = Translator(model, beam)
    for lines in [[" ".join(text)]] if text else waiting_lines(sys.stdin.buffer):
        translations = translator.translate_many(
            lines, to=to, source=source, formality=formality, glossary=terms
        )
        print("".join(f"{translation.text}\n" for translation in translations), end="", flush=True)
    if attention:
        from translator_core.pictures.heatmap import draw_heatmap

        drawn = translations[0]
        attention.write_bytes(draw_heatmap(drawn.source_text, drawn.text, *drawn.alignments))
