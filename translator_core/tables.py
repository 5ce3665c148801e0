"""Reads delimited text as people and spreadsheets save it."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from translator_core.errors import TandemError

LONGEST_LINE = 100_000
SAMPLE_LINES = 500
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")


class TableError(TandemError):
    """A file cannot be read as rows of text."""


class Row(NamedTuple):
    line: int
    cells: list[str]  # empty if the row's quotes do not close


def read_lines(file: IO[bytes], errors: str = "strict") -> Iterator[str]:
    """The lines of a seekable UTF-8 or UTF-16 file."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    with io.TextIOWrapper(file, encoding, errors) as text:
        try:
            while line := text.readline(LONGEST_LINE + 1):
                if len(line) > LONGEST_LINE:
                    raise TableError(f"The file has a line of over {LONGEST_LINE:,} characters.")
                yield line
        except UnicodeError:
            raise TableError("The file is not UTF-8 text. Save it as UTF-8 and try again.") from None


def read_table(lines: Iterable[str]) -> Iterator[Row]:
    """The rows that hold something, with trimmed cells. The first lines decide the separator."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    separator = _separator(sample)
    lines = chain(sample, lines)
    plain = separator == "\t" and not _has_quoted_cells(sample)
    for line, cells in _split_at_tabs(lines) if plain else _parse(lines, separator):
        cells = [FORMULA_GUARD.sub("", cell.strip()) for cell in cells]
        if not cells or (any(cells) and not (line == 1 and cells[0].startswith("sep="))):
            yield Row(line, cells)


def _separator(sample: list[str]) -> str:
    lines = [line for line in sample if line.strip() and not line.startswith(("#", "```"))]
    if 2 * sum("\t" in line.strip("\n") for line in lines) > len(lines):
        return "\t"
    best = max(";,|", key=lambda separator: _regularity(_parse(lines, separator)))
    # Sentences hold commas too: a separator must divide most lines alike.
    return best if _regularity(_parse(lines, best)) > 0.5 else "\t"


def _regularity(rows: Iterable[Row]) -> float:
    """The share of rows that have the commonest number of columns, which must be two or more."""
    widths = Counter(len(row.cells) for row in rows)
    return max((count / widths.total() for width, count in widths.items() if width > 1), default=0)


def _has_quoted_cells(sample: list[str]) -> bool:
    """Whether quotes between tabs are a spreadsheet's. In most corpora they belong to the sentences."""
    lines = [line for line in sample if line.strip()]
    rows = list(_parse(lines, "\t"))
    if not all(row.cells for row in rows[:-1]):
        return False
    all_quoted = all(QUOTED.fullmatch(cell) for line in lines for cell in line.strip().split("\t"))
    return all_quoted or _regularity(rows) > _regularity(_split_at_tabs(lines))


def _split_at_tabs(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        yield Row(number, [_unescape(cell) for cell in line.rstrip("\n").split("\t")])


def _unescape(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if '""' in cell and QUOTED.fullmatch(cell) else cell


def _parse(lines: Iterable[str], separator: str) -> Iterator[Row]:
    trimmed = (line.rstrip(" \n") + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield Row(line, next(reader) or [""])
        except csv.Error:
            yield Row(line, [])
        except StopIteration:
            return
