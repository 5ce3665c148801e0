"""Reads delimited text as people and spreadsheets save it, and writes it safely for them."""

import csv
import io
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from translator_core.errors import TandemError

LONGEST_LINE = 100_000
SAMPLE_LINES = 500
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
FORMULA = re.compile(r'^(?="*[=+@-])')  # a spreadsheet takes the quotes off a cell between tabs
FORMULA_GUARD = re.compile(f"^'{FORMULA.pattern[1:]}")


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


def write_csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def guarded(cell: str) -> str:
    """So that a spreadsheet does not run it as a formula. `read_table` takes the guard off."""
    return FORMULA.sub("'", cell)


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
    """A quote that never closes costs its own line only: the lines that it swallowed are read again."""
    unread, again, taken = iter(lines), deque[str](), list[str]()

    def take() -> str | None:
        if (line := again.popleft() if again else next(unread, None)) is None:
            return None
        taken.append(line)
        return line.rstrip(" \n") + "\n"

    number = 1
    while True:
        try:
            for cells in csv.reader(
                iter(take, None), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield Row(number, cells or [""])
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield Row(number, [])
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
