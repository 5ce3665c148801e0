"""The bot's own texts, from the catalogue, in a person's language."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from babel import Locale

from bot.conversation.refusal import Refusal

CATALOGUES = {file.stem: file for file in sorted(Path(__file__).with_name("catalogue").glob("*.toml"))}
FALLBACK = "en"


class Words:
    def __init__(self, language_tag: str | None) -> None:
        code = primary_language(language_tag)
        self.code = code if code in CATALOGUES else FALLBACK

    def __call__(self, key: str, **values: object) -> str:
        """A `language` or `languages` value is given as codes and written as names."""
        if isinstance(code := values.get("language"), str):
            values |= {"language": self.language(code), "code": code}
        if isinstance(codes := values.get("languages"), Iterable):
            values["languages"] = ", ".join(map(self.language, codes))
        return _catalogue(self.code)[key].format_map(values)

    def explain(self, refusal: Refusal) -> str:
        return self(refusal.key, **refusal.values)

    def language(self, code: str) -> str:
        return Locale(self.code).languages.get(code, code)


def primary_language(tag: str | None) -> str | None:
    """`fr` for `fr-CA`."""
    return tag.partition("-")[0].lower() if tag else None


@cache
def _catalogue(code: str) -> dict[str, str]:
    return tomllib.loads(CATALOGUES[code].read_text(encoding="utf-8"))
