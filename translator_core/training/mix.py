"""Several corpora as one, in the proportions that a TOML file gives."""

import math
from collections.abc import Iterator
from random import Random
from typing import Annotated

import msgspec

from translator_core.tables import TableError, read_lines
from translator_core.training.corpus import Corpus, CorpusError, Pair, Skipped, Suits
from translator_core.training.drills import DRILLS
from translator_core.training.examples import Lesson, lessons
from translator_core.training.terms import TermDrill


class Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str  # from the mix file's folder
    times: Annotated[float, msgspec.Meta(gt=0, le=1000)] = 1  # how often an epoch holds each pair
    machine_made: str | None = None  # the language of the side that a machine translated
    drill: str | None = None
    dictionary: str | None = None  # its entries are written into the sources, as glossary terms are


class _MixFile(msgspec.Struct, forbid_unknown_fields=True):
    corpus: Annotated[list[Part], msgspec.Meta(min_length=1)]


class Mix(Corpus):
    """Each loop gives the same pairs."""

    def __iter__(self) -> Iterator[Pair]:
        self.skipped = Skipped()
        for index, part in enumerate(self._parts()):
            for copy in range(math.ceil(part.times)):
                chance = Random(f"{index} {copy}")
                for lesson in self._lessons(part, share=part.times - copy, chance=chance):
                    forward = lesson.direction[0] == self.source
                    source, target = lesson[:2] if forward else lesson[1::-1]
                    suits: Suits = "forward" if forward else "backward"
                    yield Pair(source, target, 0, suits, f"{index}.{copy}", part.machine_made)

    def _parts(self) -> list[Part]:
        if self.target_path:
            raise CorpusError(f"A mix names its own files, so leave out {self.target_path}.")
        try:
            with self.path.open("rb") as file:
                parts = msgspec.toml.decode("".join(read_lines(file)), type=_MixFile).corpus
        except (OSError, TableError, msgspec.MsgspecError) as error:
            raise CorpusError(f"Cannot read {self.path}: {getattr(error, 'strerror', error)}") from None
        for part in parts:
            if part.drill not in (None, *DRILLS):
                raise CorpusError(f"No drill '{part.drill}': choose from {', '.join(DRILLS)}.")
            if part.machine_made not in (None, self.source, self.target):
                raise CorpusError(f"machine_made must be {self.source} or {self.target} in {self.path}.")
        return parts

    def _lessons(self, part: Part, share: float, chance: Random) -> Iterator[Lesson]:
        found = self._read_part(part.path, share, chance)
        if part.drill:
            found = DRILLS[part.drill](found, chance)
        if part.dictionary:
            found = TermDrill(self._read_part(part.dictionary, 1, chance))(found, chance)
        return found

    def _read_part(self, name: str, share: float, chance: Random) -> Iterator[Lesson]:
        forward = self.source, self.target
        corpus = Corpus(self.path.parent / name, *forward)
        drawn = (pair for pair in corpus if chance.random() < share)
        yield from lessons(drawn, forward, (forward, forward[::-1]))
        for reason, count in corpus.skipped.counts.items():
            self.skipped.counts[f"{name}: {reason}"] = count
            self.skipped.lines[f"{name}: {reason}"] = corpus.skipped.lines[reason]
