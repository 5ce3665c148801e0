"""The model learns captions without a capital or a full stop, which their writers give or leave at will."""

import re

_SPACE_OF_TOKENIZING = re.compile(r" (?=[.,;:!?)]|'s\b|n't\b)")


def as_phrase(caption: str) -> str:
    phrase = _SPACE_OF_TOKENIZING.sub("", " ".join(caption.split())).rstrip(". ")
    return phrase[:1].lower() + phrase[1:]


def as_sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:] + "." * phrase[-1:].isalnum()
