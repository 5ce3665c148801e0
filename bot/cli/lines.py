"""Standard input as batches of lines."""

import os
from collections.abc import Iterator
from typing import IO

from translator_core.errors import TandemError
from translator_core.text.message import MAX_CHARACTERS

READ_SIZE = 1 << 16
MAX_BYTES = 4 * MAX_CHARACTERS


def waiting_lines(stream: IO[bytes]) -> Iterator[list[str]]:
    """Whatever whole lines have arrived: a file goes in batches, and a typed line is answered at once.

    The lines before a bad one are still given, so that the output shows where to go on.
    """
    number = 0
    for block in _blocks(stream):
        lines = []
        try:
            for line in block:
                lines.append(_decode(line, number := number + 1))
        except TandemError:
            yield lines
            raise
        yield lines


def _blocks(stream: IO[bytes]) -> Iterator[list[bytes]]:
    rest = b""
    while len(rest) <= MAX_BYTES and (data := os.read(stream.fileno(), READ_SIZE)):
        *lines, rest = (rest + data).split(b"\n")
        yield lines
    if rest:
        yield [rest]


def _decode(line: bytes, number: int) -> str:
    try:
        if len(line) <= MAX_BYTES and len(text := line.decode("utf-8-sig")) <= MAX_CHARACTERS:
            return text.removesuffix("\r")
    except UnicodeDecodeError as error:
        raise TandemError(f"Line {number} is not UTF-8 text: save the file as UTF-8.") from error
    raise TandemError(f"Line {number} is longer than {MAX_CHARACTERS:,} characters.")
