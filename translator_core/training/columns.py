"""Works out which columns of a corpus hold the two languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from translator_core.tables import TableError
from translator_core.text import detection

SOURCE_NAMES = ("source", "src", "source text", "source sentence", "original", "input")
TARGET_NAMES = (
    "target",
    "tgt",
    "trg",
    "target text",
    "target sentence",
    "reference",
    "translation",
    "output",
)
MANYTHINGS_CREDIT = "CC-BY 2.0"
DIRECTION = re.compile(r"both|[a-z]{2,3}-[a-z]{2,3}")
IDENTIFIER = re.compile(r"#?[\d.]*+|(?:[^\s\d]*+\d){3}\S*+")
# What a header may put around a language: `en_US`, `source_en`, `English words/sentences`.
AROUND_LANGUAGE = re.compile(
    r"(?<=^[a-z]{2})[-_][a-z]{2,4}$"
    r"|[\W_]*+(?<![a-z])(?:text|sentences?|words?|source|src|target|tgt|translation)(?![a-z])[\W_]*+"
)
LONGEST_NAME = 60


@dataclass(frozen=True)
class Columns:
    source: int
    target: int
    direction: int | None = None  # holds `both`, or the only direction that the row suits
    languages: tuple[int, int] | None = None  # hold each row's own source and target language


def named_columns(header: Sequence[str], source: str, target: str) -> Columns | None:
    """The columns that `header` names, or none if it is no header."""
    names = [" ".join(re.split(r"[\s_]+", cell.strip().casefold())) for cell in header]

    def find(*wanted: str) -> int | None:
        return next((names.index(name) for name in wanted if name in names), None)

    codes = _language_codes(source, target)
    languages = [_language_named(cell, codes) for cell in header]
    if source in languages and target in languages:
        return Columns(languages.index(source), languages.index(target), find("direction"))
    first, second = find(*SOURCE_NAMES), find(*TARGET_NAMES)
    if first is not None and second is not None:
        origin, goal = find("source language", "source lang"), find("target language", "target lang")
        return Columns(first, second, languages=None if origin is None or goal is None else (origin, goal))
    found = [code for code in dict.fromkeys(languages) if code]
    if len(found) == len(list(filter(None, names))) > 1 and {source, target} & set(found):
        raise TableError(f"Its columns are {' and '.join(found)}, not {source} and {target}.")
    return None


def guessed_columns(rows: Sequence[Sequence[str]], file_name: str, source: str, target: str) -> Columns:
    """The first two columns of sentences, in the order that the file gives away, or else source first."""
    rows = [row for row in rows if len(row) > 1]
    width = max(map(len, rows), default=0)
    columns = [[row[index] for row in rows if index < len(row)] for index in range(width)]
    codes = _language_codes(source, target)
    labels = [
        index for index, cells in enumerate(columns) if sum(c in codes for c in cells) > 0.9 * len(cells)
    ]
    directions = [index for index, cells in enumerate(columns) if all(map(DIRECTION.fullmatch, cells))]
    texts = [
        index
        for index, cells in enumerate(columns)
        if index not in labels + directions
        and 2 * sum(not IDENTIFIER.fullmatch(c) for c in cells) > len(cells)
    ]
    if labels and len(texts) == 1 and width > 2:
        raise TableError("It lists single sentences with their language, not pairs.")
    first, second = texts[:2] if len(texts) > 1 else (0, 1)
    if any(cells[0].startswith(MANYTHINGS_CREDIT) for cells in columns):
        backwards = target == codes["en"]  # English comes first there, whatever the file is called
    elif labels:
        backwards = names_backwards(" ".join(columns[index][0] for index in labels), source, target)
    elif width > 1 and (order := _detected_order(columns[first], columns[second], source, target)):
        backwards = order == (target, source)
    else:
        backwards = names_backwards(file_name, source, target)
    if backwards:
        first, second = second, first
    return Columns(first, second, directions[0] if directions and width > 2 else None)


def names_backwards(name: str, source: str, target: str) -> bool:
    """Whether `name` mentions the target language and then the source, as `chat.fr-en.tsv` may."""
    mentioned = map(_language_codes(source, target).get, re.findall(r"[^\W\d_]+", name.casefold()))
    return [code for code in mentioned if code in (source, target)] == [target, source]


def _detected_order(
    first: Sequence[str], second: Sequence[str], source: str, target: str
) -> tuple[str, str] | None:
    """The languages of two columns, where their words leave no doubt. A file's name may mislead."""
    ours = _usual_code(source), _usual_code(target)
    leads = []
    for cells in (first, second):
        scores = detection.score(" ".join(cell[:200] for cell in cells), ours)
        leads.append(scores[ours[0]] - scores[ours[1]])
    if leads[0] * leads[1] >= 0 or abs(leads[0] - leads[1]) < 2 * detection.STATED:
        return None
    return (source, target) if leads[0] > 0 else (target, source)


def _language_named(cell: str, codes: dict[str, str]) -> str | None:
    """Also in `French (Canada)` or `Source (French)`."""
    parts = re.split(r"[()]", cell[:LONGEST_NAME].casefold())
    return next(filter(None, (codes.get(AROUND_LANGUAGE.sub("", part.strip())) for part in parts)), None)


def _usual_code(code: str) -> str:
    """`fr` for `fra`."""
    return get_global("language_aliases").get(code, code)


@cache
def _language_codes(source: str, target: str) -> dict[str, str]:
    """Language codes by what a file may call them: `fr`, `fra`, `french`, `français`."""
    codes = dict(get_global("language_aliases"))
    for language in filter(localedata.exists, ("en", _usual_code(source), _usual_code(target))):
        codes |= {name.casefold(): code for code, name in Locale.parse(language).languages.items()}
    codes |= {code: code for code in map(str, Locale("en").languages)}
    # If the user says `eng`, then `en` and `English` mean that too.
    own = {codes.get(code, code): code for code in (source, target)}
    return {name: own.get(code, code) for name, code in codes.items()} | {source: source, target: target}
