"""A corpus on disk in shuffled parts, of which only one is in memory at a time."""

import hashlib
import heapq
import random
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import msgspec

from translator_core.training.corpus import Pair

SHARDS = 128
_NOT_LETTERS = re.compile(r"\W+")
_decoder = msgspec.json.Decoder(Pair)


@dataclass(frozen=True)
class Shards:
    folder: Path

    def fill(self, pairs: Iterable[Pair]) -> tuple[int, int]:
        """Stores each pair once. Returns how many were kept, and how many were repeats."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            files = [stack.enter_context(path.open("wb")) for path in self._paths()]
            for pair in pairs:
                # Equal pairs meet in one shard, so finding them takes no memory for the whole corpus.
                files[zlib.crc32(_identity(pair).encode()) % SHARDS].write(_line(pair))
        kept = repeats = 0
        for path in self._paths():
            found = _read(path)
            unique = {(_identity(pair), pair.suits): pair for pair in reversed(found)}
            _write(path, unique.values())
            kept, repeats = kept + len(unique), repeats + len(found) - len(unique)
        return kept, repeats

    def keep(self, wanted: Callable[[Pair], bool]) -> None:
        for path in self._paths():
            _write(path, filter(wanted, _read(path)))

    def shuffled(self, chance: random.Random) -> Iterator[Pair]:
        for path in chance.sample(self._paths(), SHARDS):
            pairs = _read(path)
            chance.shuffle(pairs)
            yield from pairs

    def hold_out(self, count: int, seed: int) -> list[Pair]:
        """Takes out `count` pairs chosen by `seed`, and drops all others that share a sentence with them."""

        def rank(pair: Pair) -> bytes:
            return hashlib.blake2b(f"{seed} {_identity(pair)}".encode()).digest()

        held = heapq.nsmallest(count, self.shuffled(random.Random(seed)), key=rank)
        sources, targets = {gist(pair.source) for pair in held}, {gist(pair.target) for pair in held}
        self.keep(lambda pair: gist(pair.source) not in sources and gist(pair.target) not in targets)
        return held

    def _paths(self) -> list[Path]:
        return [self.folder / f"{number}.jsonl" for number in range(SHARDS)]


def gist(text: str) -> str:
    """What stays of a sentence whatever its capitals and punctuation."""
    return _NOT_LETTERS.sub("", text.casefold())


def _identity(pair: Pair) -> str:
    return f"{pair.copy}{pair.source}\t{pair.target}"


def _line(pair: Pair) -> bytes:
    return msgspec.json.encode(pair) + b"\n"


def _read(path: Path) -> list[Pair]:
    return _decoder.decode_lines(path.read_bytes())


def _write(path: Path, pairs: Iterable[Pair]) -> None:
    path.write_bytes(b"".join(map(_line, pairs)))
