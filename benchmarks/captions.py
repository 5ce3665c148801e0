"""Scores a caption model on a split of a photo set, times it, and counts the pictures that it declines."""

import re
import statistics
import time
from pathlib import Path
from typing import Annotated, Literal

import typer
from sacrebleu.metrics import BLEU

from translator_core.captioning.captioner import Captioner
from translator_core.captioning.dataset import read_dataset
from translator_core.captioning.photo import SUFFIXES, read_photo
from translator_core.pictures.overlay import draw_overlay
from translator_core.training.corpus import Skipped

OVERLAYS = 20


def words(caption: str) -> str:
    """Lower case and without punctuation, as in COCO's caption evaluation."""
    return " ".join(re.findall(r"\w+(?:-\w+)*|'\w+", caption.lower()))


def print_bleu(outputs: list[str], references: list[list[str]]) -> None:
    columns = list(zip(*([words(each) for each in group] for group in references), strict=True))
    for order in range(1, 5):
        metric = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order)
        bleu = metric.corpus_score([words(output) for output in outputs], columns)
        print(f"BLEU-{order} {bleu.score:.1f}, or {bleu.score / bleu.bp:.1f} without the brevity penalty")


def main(
    photos: Path,
    captions: Annotated[Path | None, typer.Argument()] = None,
    split: Literal["dev", "test"] = "dev",
    model: Path | None = None,
    overlays: Annotated[Path | None, typer.Option(help="Draw the first photos' attention here.")] = None,
    others: Annotated[Path | None, typer.Option(help="A folder of pictures of other kinds.")] = None,
) -> None:
    captioner = Captioner(model)
    chosen = [photo for photo in read_dataset(photos, captions, Skipped()) if photo.split == split]
    outputs, seconds, declined = [], [], 0
    for number, each in enumerate(chosen):
        data, start = each.file.photo_bytes(), time.thread_time()
        photo = read_photo(data)
        caption, familiar = captioner.guess(photo)
        seconds.append(time.thread_time() - start)
        outputs.append(caption.text)
        declined += not familiar
        if overlays and number < OVERLAYS:
            (overlays / f"{number}.png").write_bytes(draw_overlay(photo, caption.words, caption.attention))
    print(f"{len(chosen):,} photos, {len(set(outputs)):,} different captions, {declined} declined")
    print_bleu(outputs, [photo.captions for photo in chosen])
    median, p99 = (1000 * statistics.quantiles(seconds, n=100)[rank] for rank in (49, 98))
    print(f"Processor time for a photo: median {median:.0f} ms, 99th percentile {p99:.0f} ms")
    for path in sorted(others.iterdir()) if others else []:
        if path.suffix.lower() in SUFFIXES:
            described = captioner.describe(read_photo(path.read_bytes()))
            print(f"{path.name}: {described.text if described else 'declined'}")


if __name__ == "__main__":
    typer.run(main)
