"""Turns sentence pairs into the token ids that the network learns from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from translator_core.runtime.config import ModelConfig
from translator_core.runtime.vocabulary import END, Vocabulary
from translator_core.training.copying import vary
from translator_core.training.corpus import Pair
from translator_core.training.formality import formality_of
from translator_core.training.noise import roughen
from translator_core.training.vocabulary import MACHINE_TAGS

ROUGH_SHARE = 0.2

Direction = tuple[str, str]


class Lesson(NamedTuple):
    """A pair in one direction."""

    source: str
    target: str
    direction: Direction
    machine_made: str | None = None


class Example(NamedTuple):
    source: list[int]  # tags, pieces, end
    target: list[int]  # pieces, end


def lessons(pairs: Iterable[Pair], forward: Direction, wanted: Iterable[Direction]) -> Iterator[Lesson]:
    """Each pair in those of the `wanted` directions that it suits."""
    backward = forward[1], forward[0]
    goes_forward, goes_backward = (direction in set(wanted) for direction in (forward, backward))
    for pair in pairs:
        if goes_forward and pair.suits != "backward":
            yield Lesson(pair.source, pair.target, forward, pair.machine_made)
        if goes_backward and pair.suits != "forward":
            yield Lesson(pair.target, pair.source, backward, pair.machine_made)


@dataclass(frozen=True)
class ExampleMaker:
    config: ModelConfig
    vocabulary: Vocabulary

    def plain(self, lesson: Lesson, chance: Random) -> Example:
        language = lesson.direction[1]
        has_formality = language in self.config.formality
        formality = formality_of(lesson.source, lesson.target, language, chance) if has_formality else None
        tags = self.vocabulary.tags(language, formality)
        if lesson.machine_made:
            # The model learns from such pairs, and leaves their style to a tag that it is never given in use.
            tags.append(self.vocabulary.pieces.piece_to_id(MACHINE_TAGS[lesson.machine_made == language]))
        return Example(
            [*tags, *self.vocabulary.encode(lesson.source), END],
            [*self.vocabulary.encode(lesson.target), END],
        )

    def varied(self, lesson: Lesson, chance: Random) -> Example:
        source, target = vary(lesson.source, lesson.target, self.config.placeholders, chance)
        if chance.random() < ROUGH_SHARE:
            source = roughen(source, lesson.direction[0], chance)
        elif source[:1].islower() and chance.random() < 0.5:
            # The text pipeline gives a sentence its capital, which some corpora never have.
            source = source[0].upper() + source[1:]
        return self.plain(lesson._replace(source=source, target=target), chance)
