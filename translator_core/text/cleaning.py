"""Brings typography to the one form that the models were trained on."""

import unicodedata

import regex

from translator_core.text.traced import Traced

LINE_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"

_INVISIBLE = regex.compile(
    rf"(?:(?![\t{LINE_BREAKS}])[\p{{Cc}}\p{{Cf}}\p{{Default_Ignorable_Code_Point}}])++"
)
_NOT_ASCII = regex.compile(r"\P{M}\p{M}++|[^\x00-\x7f]")
_SPACE = regex.compile(rf"[\s{LINE_BREAKS}]{{2,}}+|[^\S ]|[{LINE_BREAKS}]")
_BREAK = regex.compile(rf"\r\n|[{LINE_BREAKS}]")
_PLAIN = str.maketrans("’‘ʼ´′“”„‐‑", "'''''\"\"\"--")
_MOST_ACCENTS = 3


def clean(message: Traced) -> Traced:
    """NFKC, straight quotes, nothing invisible. White space becomes a space, a line break or a blank line."""
    visible = message.sub(_INVISIBLE, "")
    return visible.sub(_SPACE, _one_space).sub(_NOT_ASCII, _plain)


def plain(text: str) -> str:
    """A short text, cleaned, on one line."""
    return " ".join((text if text.isascii() else clean(Traced.of(text)).text).split())


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.replace("œ", "oe"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _one_space(space: regex.Match[str]) -> str:
    return "\n" * min(len(_BREAK.findall(space[0])), 2) or " "


def _plain(character: regex.Match[str]) -> str:
    return unicodedata.normalize("NFKC", character[0][: 1 + _MOST_ACCENTS].translate(_PLAIN))
