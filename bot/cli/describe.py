"""`tandem describe`"""

from pathlib import Path
from typing import Annotated

import typer


def describe(
    photo: Annotated[Path, typer.Argument(help="A JPEG, PNG or WebP file.")],
    to: Annotated[str | None, typer.Option(help="Default: both of the translator's languages.")] = None,
    attention: Annotated[Path | None, typer.Option(help="Draw the attention into this PNG file.")] = None,
    model: Annotated[Path | None, typer.Option(help="A caption model's folder.")] = None,
) -> None:
    """Guess what is in PHOTO."""
    from bot.conversation.words import Words
    from translator_core import TandemError, Translator
    from translator_core.captioning.captioner import Captioner
    from translator_core.captioning.photo import MAX_BYTES, read_photo
    from translator_core.pictures.overlay import draw_overlay

    with photo.open("rb") as file:
        picture = read_photo(file.read(MAX_BYTES + 1))
    if attention and attention.exists() and attention.samefile(photo):
        raise TandemError("--attention would overwrite the photo: name another file.")
    if not (caption := Captioner(model).describe(picture)):
        print(Words(to)("photo_unfamiliar"))
        return
    texts = {caption.language: caption.text}
    if to != caption.language:
        translator = Translator()
        texts = {
            language: translator.translate(caption.text, language, source=caption.language).text
            for language in ([to] if to else translator.directions[0])
        }
    for language, text in texts.items():
        print(Words(language)("photo_guess"), text)
    if attention:
        attention.write_bytes(draw_overlay(picture, caption.words, caption.attention))
