import tomllib
from string import Formatter

from bot.conversation.words import CATALOGUES


def fields(file):
    texts = tomllib.loads(file.read_text(encoding="utf-8"))
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in texts.items()}


def test_every_text_is_in_every_language_with_the_same_values():
    assert CATALOGUES.keys() >= {"en", "fr"}
    for file in CATALOGUES.values():
        assert fields(file) == fields(CATALOGUES["en"])
