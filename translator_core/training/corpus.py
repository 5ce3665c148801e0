"""Streams sentence pairs from corpora in the forms that people have them."""

import bz2
import gzip
import json
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import mode
from typing import IO, Any, Literal, NamedTuple

from translator_core.errors import TandemError
from translator_core.tables import SAMPLE_LINES, Row, TableError, read_lines, read_table
from translator_core.training.columns import Columns, guessed_columns, named_columns, names_backwards

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
ARCHIVE_NOTES = ("_", ".", "readme", "license")
HEADER_ROWS = 5
LINES_REPORTED = 5
NOT_UTF8 = "not UTF-8"
UNDECODED = re.compile("[\ufffd\ud800-\udfff]")
JSON_ARRAY = re.compile(r'\s*\[\s*[\[{]\s*"')

Suits = Literal["both", "forward", "backward"]


class CorpusError(TandemError):
    """A corpus cannot be read, or holds too little to use."""


class Pair(NamedTuple):
    source: str
    target: str
    line: int = 0
    suits: Suits = "both"  # slang, say, is fit to translate from but not into
    copy: str = ""  # tells apart the repeats that a mix asks for
    machine_made: str | None = None  # the language of the side that a machine translated


@dataclass
class Skipped:
    """The rows left out, by reason."""

    counts: Counter[str] = field(default_factory=Counter)
    lines: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def add(self, line: int, reason: str) -> None:
        self.counts[reason] += 1
        if len(self.lines[reason]) < LINES_REPORTED:
            self.lines[reason].append(line)

    def report(self) -> list[str]:
        return [self._describe(reason, count) for reason, count in self.counts.items()]

    def _describe(self, reason: str, count: int) -> str:
        plural, lines = "s" * (count > 1), sorted(filter(None, self.lines[reason]))  # a mix's pairs have none
        where = f": line{plural} {', '.join(map(str, lines))}{', ...' * (count > LINES_REPORTED)}"
        return f"Skipped {count:,} row{plural} ({reason}){where if lines else '.'}"


@dataclass
class Corpus:
    """Pairs from `source` to `target`, read afresh by each loop, after which `skipped` is complete.

    With `target_path`, the two files hold one language each, line by line.
    """

    path: Path
    source: str
    target: str
    target_path: Path | None = None
    skipped: Skipped = field(default_factory=Skipped, init=False)

    def __iter__(self) -> Iterator[Pair]:
        self.skipped = Skipped()
        usable = 0
        try:
            with ExitStack() as files:
                for pair in filter(self._is_usable, self._read(*self._open(files))):
                    usable += 1
                    yield Pair(_tidy(pair.source), _tidy(pair.target), pair.line, pair.suits)
        except (TableError, OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            name = getattr(error, "filename", None) or self.path
            raise CorpusError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}") from None
        if self.skipped.counts[NOT_UTF8] > usable / 10:
            raise CorpusError(f"{self.path} is not UTF-8 text. Save it as UTF-8 and try again.")
        if not usable:
            raise CorpusError(". ".join([f"{self.path} holds no sentence pairs", *self.skipped.report()]))

    def _open(self, files: ExitStack) -> list[Iterator[str]]:
        """The lines of one table, or of two aligned texts."""
        paths = list(filter(None, (self.path, self.target_path)))
        if names_backwards(" ".join(map(_language_ending, paths)), self.source, self.target):
            paths.reverse()
        opened = [file for path in paths for file in self._unpack(path, files)]
        if len(opened) > 2:
            raise TableError("One zip holds both languages, so name only that.")
        return [read_lines(file, errors="replace") for file in opened]

    def _unpack(self, path: Path, files: ExitStack) -> list[IO[bytes]]:
        if path.suffix.lower() != ".zip":
            return [files.enter_context(OPENERS.get(path.suffix.lower(), open)(path, "rb"))]
        archive = files.enter_context(zipfile.ZipFile(path))
        try:
            return [archive.open(member) for member in self._members(archive)]
        except NotImplementedError as error:
            raise TableError(f"{error}. Unpack it first.") from None

    def _members(self, archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not Path(member.filename).name.lower().startswith(ARCHIVE_NOTES)
        ]
        if any(member.flag_bits & 1 for member in members):
            raise TableError("It needs a password. Unpack it first.")
        by_suffix = {Path(member.filename).suffix[1:]: member for member in members}
        if self.source in by_suffix and self.target in by_suffix:
            return [by_suffix[self.source], by_suffix[self.target]]
        if len(members) != 1:
            raise TableError(f"It holds {len(members)} data files. Unpack it and name the one to use.")
        return members

    def _read(self, lines: Iterator[str], target_lines: Iterator[str] | None = None) -> Iterator[Pair]:
        if target_lines is not None:
            return _aligned(lines, target_lines)
        head = list(islice(lines, HEADER_ROWS))
        if JSON_ARRAY.match("".join(head)):
            raise TableError("It is one JSON array. Save it as JSON Lines, with one pair on each line.")
        if any(_record(_json_value(line)) for line in head):
            return self._from_json(chain(head, lines))
        return self._from_table(read_table(chain(head, lines)), tabbed="\t" in "".join(head))

    def _from_table(self, rows: Iterator[Row], tabbed: bool) -> Iterator[Pair]:
        sample = list(islice(rows, SAMPLE_LINES))
        for index, row in enumerate(sample[:HEADER_ROWS]):
            # Language codes that label every row are no header.
            is_label = sum(other.cells[:2] == row.cells[:2] for other in sample[:HEADER_ROWS]) > 1
            if not is_label and (columns := named_columns(row.cells, self.source, self.target)):
                width = len(row.cells)
                del sample[: index + 1]
                break
        else:
            width = mode([len(row.cells) for row in sample if len(row.cells) > 1] or [2])
            columns = self._guess([row.cells for row in sample if tabbed or not any(row.cells[width:])])
        for row in chain(sample, rows):
            if not row.cells:
                self.skipped.add(row.line, "a quote is not closed")
            elif any(row.cells[width:]) and not tabbed:  # a sentence's own comma has split it
                self.skipped.add(row.line, "too many columns; a cell needs quotes")
            else:
                yield from self._pick(row, columns)

    def _from_json(self, lines: Iterator[str]) -> Iterator[Pair]:
        keys, columns = None, None
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            if not (record := _record(_json_value(line))):
                self.skipped.add(number, "not a JSON object")
                continue
            cells = [value.strip() if isinstance(value, str) else "" for value in record.values()]
            if list(record) != keys:
                keys = list(record)
                named = named_columns(keys, self.source, self.target)
                columns = named or (self._guess([cells]) if isinstance(_json_value(line), list) else None)
            if columns:
                yield from self._pick(Row(number, cells), columns)
            else:
                self.skipped.add(number, f"no keys {self.source} and {self.target}, or source and target")

    def _guess(self, rows: list[list[str]]) -> Columns:
        return guessed_columns(rows, self.path.name, self.source, self.target)

    def _pick(self, row: Row, columns: Columns) -> Iterator[Pair]:
        cells = defaultdict(str, enumerate(row.cells))
        source, target = cells[columns.source], cells[columns.target]
        ways: dict[str, Suits] = {
            f"{self.source}-{self.target}": "forward",
            f"{self.target}-{self.source}": "backward",
        }
        if columns.languages is None:
            direction = "" if columns.direction is None else cells[columns.direction]
            yield Pair(source, target, row.line, ways.get(direction, "both"))
        elif way := ways.get("-".join(cells[index].lower() for index in columns.languages)):
            yield (
                Pair(source, target, row.line, way)
                if way == "forward"
                else Pair(target, source, row.line, way)
            )
        else:
            self.skipped.add(row.line, "other languages")

    def _is_usable(self, pair: Pair) -> bool:
        text = pair.source + pair.target
        if not (pair.source and pair.target):
            self.skipped.add(pair.line, "one side is missing")
        elif UNDECODED.search(text):
            self.skipped.add(pair.line, NOT_UTF8)
        elif "\0" in text or "\x1b" in text:
            self.skipped.add(pair.line, "control characters")
        else:
            return True
        return False


def _language_ending(path: Path) -> str:
    """`fr` for `europarl.fr-en.fr.gz`."""
    return next((it for it in reversed(path.suffixes) if it.lower() not in (*OPENERS, ".zip", ".txt")), "")


def _aligned(source_lines: Iterator[str], target_lines: Iterator[str]) -> Iterator[Pair]:
    for number, (source, target) in enumerate(zip_longest(source_lines, target_lines, fillvalue=""), 1):
        if source.strip() or target.strip():
            if not (source and target):
                raise TableError(f"The two files are not aligned: only one of them has a line {number}.")
            yield Pair(source.strip(), target.strip(), number)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _json_value(line: str) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _record(value: object) -> dict[str, object]:
    """A JSON row's values by name. Hugging Face's corpora nest theirs under `translation`."""
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value)}
    if isinstance(value, dict):
        return value["translation"] if isinstance(value.get("translation"), dict) else value
    return {}
