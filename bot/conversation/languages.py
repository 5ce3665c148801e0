"""Reads the language that a person names."""

import re
from collections.abc import Sequence
from functools import cache

from babel import Locale

from bot.conversation.history import fold
from bot.conversation.refusal import Refusal
from bot.conversation.words import CATALOGUES
from bot.styled import Styled

_TARGET = re.compile(r"to:(\S+)\s*", re.IGNORECASE)


def any_language(word: str, installed: Sequence[str]) -> str | None:
    """The code for `fr`, `French` or `français`, whether or not a model here has it."""
    return word.lower() if word.lower() in installed else _codes().get(fold(word))


def split_target(text: Styled, installed: Sequence[str]) -> tuple[str | None, Styled]:
    """The language of a leading `to:fr`, and the rest."""
    target = _TARGET.match(text.text)
    if target is None:
        return None, text
    if code := any_language(target[1], installed):
        return code, text.cut(target.end())
    raise Refusal("language_unknown", languages=installed)


@cache
def _codes() -> dict[str, str]:
    """Three-letter codes are left out: `oui` is one."""
    named = [pair for ours in CATALOGUES for pair in Locale(ours).languages.items() if len(pair[0]) == 2]
    return {fold(word): code for code, name in named for word in (name, code)}
