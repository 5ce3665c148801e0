"""Feedback written out for the operator: as a file to train on, or as lines for a terminal."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from bot.store.review import Pair

Format = Literal["tsv", "jsonl", "csv"]

COLUMNS = ("source", "target", "source_language", "target_language", "kind", "model_version", "review", "id")
_FORMULA = re.compile(r"^(?=[=+@-])")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def export(pairs: Sequence[Pair], format: Format) -> bytes:
    """Who gave the feedback is left out."""
    rows = [[asdict(pair)[column] for column in COLUMNS] for pair in pairs]
    if format == "jsonl":
        return "".join(
            f"{json.dumps(dict(zip(COLUMNS, row, strict=True)), ensure_ascii=False)}\n" for row in rows
        ).encode()
    # A spreadsheet opens both of the others, and must not run a message as a formula.
    cells = [COLUMNS, *([_FORMULA.sub("'", one_line(str(cell or ""))) for cell in row] for row in rows)]
    if format == "tsv":
        return "".join("\t".join(row) + "\n" for row in cells).encode()
    text = io.StringIO()
    csv.writer(text).writerows(cells)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel misreads accents.


def one_line(text: str) -> str:
    """Also without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text).strip()
