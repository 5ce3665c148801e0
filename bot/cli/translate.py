"""`tandem translate`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from translator_core.errors import TandemError

READ_SIZE = 1 << 16


def translate(
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it, each line of standard input is translated.")
    ] = None,
    source: Annotated[str | None, typer.Option("--from", help="Default: detect it.")] = None,
    to: Annotated[str | None, typer.Option(help="Default: the model's other language.")] = None,
    model: Annotated[str, typer.Option(help="word, char, or a model folder.")] = "word",
    beam: Annotated[int, typer.Option(min=1, help="How many hypotheses to follow.")] = 1,
    formality: Annotated[Literal["informal", "formal"], typer.Option(help="Tu or vous.")] = "informal",
    attention: Annotated[Path | None, typer.Option(help="Draw the attention into this PNG file.")] = None,
) -> None:
    """Translate TEXT, or standard input line by line."""
    from translator_core import Translator

    if attention and not text:
        raise TandemError("--attention draws one message: give the TEXT to translate.")
    translator = Translator(model, beam)
    for lines in [[" ".join(text)]] if text else _waiting_lines():
        translations = translator.translate_many(lines, to=to, source=source, formality=formality)
        print(*(translation.text for translation in translations), sep="\n", flush=True)
    if attention:
        from translator_core.pictures.heatmap import draw_heatmap

        drawn = translations[0]
        attention.write_bytes(draw_heatmap(drawn.source_text, drawn.text, *drawn.alignments))


def _waiting_lines() -> Iterator[list[str]]:
    """Whatever whole lines have arrived: a file goes in batches, and a typed line is answered at once."""
    rest = b""
    while block := sys.stdin.buffer.read1(READ_SIZE):
        *lines, rest = (rest + block).split(b"\n")
        if lines:
            yield [line.decode("utf-8-sig").removesuffix("\r") for line in lines]
    if rest:
        yield [rest.decode("utf-8-sig")]
