"""Checks that amounts and times keep their value, whatever their format."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import regex
from text_to_num import alpha2digit

from translator_core.text.conventions import conventions, whole_words
from translator_core.text.protected import KEPT
from translator_core.text.traced import Traced

_SPELLED_LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt")
_DIGIT = regex.compile(r"\d")
_AFTERNOON = regex.compile(
    r"(?i)(?<![\d:.,])(\d\d?)(?: ?(?:[:.]|h(?:eures?)?) ?(\d\d)?)? ?(?:p\.?m\b|du soir|de l'après-midi)"
)
_CLOCK = regex.compile(r"(?i)(?<![\d:.,])(\d\d?)(?: ?[:h] ?|\.(?=\d\d ?a\.?m))(\d\d)(?!\d)")
_MILLIONS = regex.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,3})?) (1(?:000){2,3})(?!\d)")
_UNITS = {
    "€": r"€|\beuros?\b|\bEUR\b",
    "$": r"\$|\bd[oó]ll?ar|\bUSD\b|\bbucks?\b",
    "£": r"£|\bpounds?\b|\blivres?\b|\bGBP\b|\bquid\b|\blibras?\b|\bPfund",
    "¥": r"¥|\byens?\b|\byuans?\b",
    "%": r"%|\b(?:per|pour|por) ?ci?ent|\bProzent",
    "km": r"(?<!\pL)kms?\b|\bkil[oó]m[eè]t",
    "mi": r"\bmill?[ea]s\b|\bmph\b|\bMeilen",
}
_UNIT = regex.compile("|".join(f"({pattern})" for pattern in _UNITS.values()), regex.IGNORECASE)
_QUANTITY = regex.compile(
    r"(?:\p{Sc} ?)?\d++(?:[.,:h]\d++| \d{3}(?!\d)| h \d\d)*+"
    r"(?: ?(?:\p{Sc}|%|°[CF]?|(?i:[ap]\.m\.|(?:[ap]m|h|km|miles|mph|euros?|dollars?)\b))|\pL++)?"
)


def numbers_differ(source: str, source_language: str, output: str, output_language: str) -> bool:
    """Whether a number or its unit was lost, changed or made up."""
    said, heard = _in_digits(source, source_language), _in_digits(output, output_language)
    if not _DIGIT.search(said + heard):
        return False
    given, found = _values(said, source_language), _values(heard, output_language)
    lost, added = Counter(given) - Counter(found), Counter(found) - Counter(given)
    if not lost and not added and _values(source, source_language) == given != found:
        return True  # "car 11, seat 111" with its numbers swapped
    if lost.keys() & _values(source, source_language) or added.keys() & _values(output, output_language):
        return True
    # Numbers in words come and go in good translations ("both", "un"), but never turn into others.
    if lost.keys() - {"1"} and added.keys() - {"1"}:
        return True
    units, new_units = _units(source), _units(output)
    signs = {unit for unit in units if len(unit) == 1 and unit in source}
    return bool(signs - new_units or (units - new_units and new_units - units))


def with_implied_units(sentence: Traced, language: str) -> Traced:
    for pattern, unit in conventions(language).implied_units:
        bare = whole_words((pattern,)).finditer(sentence.text)
        sentence = sentence.edit((number.end(), number.end(), unit) for number in bare)
    return sentence


def with_numbers_kept(sentence: Traced, language: str) -> Traced:
    """The sentence with its quantities protected or, if they are in words, turned into digits."""
    if _DIGIT.search(sentence.text):
        return sentence.sub(_QUANTITY, KEPT)
    return sentence.rewritten(_in_digits(sentence.text, language, smallest=2))


def _in_digits(text: str, language: str, smallest: int = 0) -> str:
    return alpha2digit(text, language, smallest) if language in _SPELLED_LANGUAGES else text


def _values(text: str, language: str) -> list[str]:
    text = _AFTERNOON.sub(lambda time: f"{int(time[1]) % 12 + 12}:{time[2] or '00'}", text)
    text = _CLOCK.sub(lambda time: time[1] if time[2] == "00" else f"{time[1]}:{time[2]}", text)
    text = _MILLIONS.sub(lambda n: f"{float(n[1].replace(',', '.')) * int(n[2]):.0f}", text)
    return list(_amounts(text, conventions(language).thousands))


def _amounts(text: str, thousands: str) -> Iterator[str]:
    for amount in _amount_pattern(thousands).finditer(text):
        whole = "".join(filter(str.isdigit, amount[1])).lstrip("0")
        yield f"{whole}.{amount[2] or ''}".rstrip("0").rstrip(".")


@cache
def _amount_pattern(thousands: str) -> regex.Pattern[str]:
    return regex.compile(rf"(\d{{1,3}}(?:[{thousands}]\d{{3}}(?!\d))++|\d++)(?:[.,](\d++))?")


def _units(text: str) -> set[str]:
    names = list(_UNITS)
    return {names[(unit.lastindex or 1) - 1] for unit in _UNIT.finditer(text)}
