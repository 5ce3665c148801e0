"""Works out which columns of a corpus hold the two languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from translator_core.tables import TableError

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
IDENTIFIER = re.compile(r"#?[\d.]*|\S*\d\S*\d\S*\d\S*")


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
    languages = [
        codes.get(re.sub(r" ?\b(text|sentences?|words?)\b ?|/|-[a-z]{2}$", "", name)) for name in names
    ]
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
    labels = [index for index, cells in enumerate(columns) if len(set(cells)) == 1 and cells[0] in codes]
    directions = [index for index, cells in enumerate(columns) if all(map(DIRECTION.fullmatch, cells))]
    texts = [
        index
        for index, cells in enumerate(columns)
        if index not in labels + directions
        and 2 * sum(not IDENTIFIER.fullmatch(c) for c in cells) > len(cells)
    ]
    first, second = texts[:2] if len(texts) > 1 else (0, 1)
    if any(cells[0].startswith(MANYTHINGS_CREDIT) for cells in columns):
        backwards = target == "en"  # English comes first there, whatever the file is called
    else:
        words = [columns[index][0] for index in labels] or re.findall(r"[^\W\d_]+", file_name.casefold())
        backwards = [codes[word] for word in words if codes.get(word) in (source, target)] == [target, source]
    if backwards:
        first, second = second, first
    return Columns(first, second, directions[0] if directions and width > 2 else None)


@cache
def _language_codes(source: str, target: str) -> dict[str, str]:
    """Language codes by what a file may call them: `fr`, `fra`, `french`, `français`."""
    codes = dict(get_global("language_aliases"))
    for language in filter(localedata.exists, ("en", source, target)):
        codes |= {name.casefold(): code for code, name in Locale.parse(language).languages.items()}
    return codes | {code: code for code in (*Locale("en").languages, source, target)}
