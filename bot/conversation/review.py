"""Feedback written out for the operator: as a file to train on, or as lines for a terminal."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec

from bot.store.review import Pair
from translator_core.tables import guarded, write_csv

Format = Literal["tsv", "jsonl", "csv"]

COLUMNS = ("source", "target", "source_language", "target_language", "kind", "model_version", "review", "id")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def export(pairs: Sequence[Pair], format: Format) -> bytes:
    """Who gave the feedback is left out."""
    rows = [[one_line(str(getattr(pair, column) or "")) for column in COLUMNS] for pair in pairs]
    if format == "jsonl":
        return msgspec.json.Encoder().encode_lines([dict(zip(COLUMNS, row, strict=True)) for row in rows])
    if format == "tsv":  # A spreadsheet opens this too.
        return "".join("\t".join(map(guarded, row)) + "\n" for row in [COLUMNS, *rows]).encode()
    return write_csv([COLUMNS, *rows])


def one_line(text: str) -> str:
    """Also without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text).strip()
