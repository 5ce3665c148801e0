"""Feedback written out for the operator: as a file to train on, or as lines for a terminal."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Literal

import msgspec

from bot.store.review import Pair

Format = Literal["tsv", "jsonl", "csv"]

COLUMNS = ("source", "target", "source_language", "target_language", "kind", "model_version", "review", "id")
_FORMULA = re.compile(r"^(?=[=+@-])")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def export(pairs: Sequence[Pair], format: Format) -> bytes:
    """Who gave the feedback is left out."""
    rows = [[one_line(str(getattr(pair, column) or "")) for column in COLUMNS] for pair in pairs]
    if format == "jsonl":
        return msgspec.json.Encoder().encode_lines([dict(zip(COLUMNS, row, strict=True)) for row in rows])
    # A spreadsheet opens both of the others, and must not run a message as a formula.
    cells = [COLUMNS, *([_FORMULA.sub("'", cell) for cell in row] for row in rows)]
    if format == "tsv":
        return "".join("\t".join(row) + "\n" for row in cells).encode()
    text = io.StringIO()
    csv.writer(text).writerows(cells)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel misreads accents.


def one_line(text: str) -> str:
    """Also without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text).strip()
