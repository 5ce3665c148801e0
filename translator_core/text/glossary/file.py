"""A glossary as the CSV file that a spreadsheet opens and saves."""

import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

import regex
from babel import Locale

from translator_core.tables import Row, read_lines, read_table, write_csv
from translator_core.text.cleaning import without_accents
from translator_core.text.conventions import LANGUAGES
from translator_core.text.glossary.terms import MAX_TERMS, GlossaryError, Term

HEADER = ("term", "translation", "term_language", "translation_language")

_ROLES = {
    "term": "term terms terme termes source source_term original word mot from",
    "translation": "translation translations traduction traductions target target_term cible to",
    "term_language": "term_language source_language",
    "translation_language": "translation_language target_language",
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_HEADER_ROWS = 5
_CODE = regex.compile(r"[a-z]{2,3}")


def write_terms(terms: Iterable[Term]) -> bytes:
    rows = ((term.source, term.target or "", *(term.languages or ("", ""))) for term in terms)
    return write_csv([HEADER, *rows])


def read_terms(data: bytes) -> Iterator[Term]:
    lines = ("\n" if line.startswith("```") else line for line in read_lines(io.BytesIO(data)))
    rows = read_table(lines)
    head = list(islice(rows, _HEADER_ROWS))
    columns, languages = {"term": 0, "translation": 1}, None
    for index, row in enumerate(head):
        if found := _header(row.cells):
            (columns, languages), head = found, head[index + 1 :]
            break
    count = 0
    for count, row in enumerate(chain(head, rows), 1):
        if count > MAX_TERMS:
            raise GlossaryError(f"A glossary can have at most {MAX_TERMS:,} terms.")
        try:
            yield _term(row, columns, languages)
        except GlossaryError as error:
            raise GlossaryError(f"Line {row.line} of the glossary: {error}") from None
    if not count:
        raise GlossaryError("The glossary file holds no terms.")


def _header(cells: list[str]) -> tuple[dict[str, int], tuple[str, str] | None] | None:
    """The column of each role, and the languages if the header names those instead."""
    names = ["_".join(without_accents(cell.lower()).split()) for cell in cells]
    columns = {_ROLE_OF[name]: index for index, name in reversed(list(enumerate(names))) if name in _ROLE_OF}
    if {"term", "translation"} <= columns.keys() or names in (["term"], ["terms"], ["terme"], ["termes"]):
        return columns, None
    named = [
        (index, code) for index, cell in enumerate(cells) if (code := _language_codes().get(cell.lower()))
    ]
    if len(named) >= 2 and named[0][1] != named[1][1]:
        return {"term": named[0][0], "translation": named[1][0]}, (named[0][1], named[1][1])
    return None


@cache
def _language_codes() -> dict[str, str]:
    """By code and by name, in any of the languages that have conventions."""
    names = {Locale(of).languages[code].lower(): code for code in LANGUAGES for of in LANGUAGES}
    return names | {code: code for code in LANGUAGES}


def _term(row: Row, columns: dict[str, int], languages: tuple[str, str] | None) -> Term:
    if not row.cells:
        raise GlossaryError("A quote is not closed.")
    cells = dict(enumerate(row.cells))
    source, target, first, second = (cells.get(columns.get(role, -1), "") for role in HEADER)
    if len(row.cells) == 1 and "=" in source:
        source, _, target = map(str.strip, source.partition("="))
    if _CODE.fullmatch(first.lower()) and _CODE.fullmatch(second.lower()):
        languages = first.lower(), second.lower()
    return Term(source, target or None, languages if target else None)
