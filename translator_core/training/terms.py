"""Writes a term's translation into the source, so that the model learns to copy it (Dinu et al., 2019)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from random import Random

from translator_core.engine import Span
from translator_core.text.conventions import conventions
from translator_core.text.lexicon import WORD
from translator_core.training.examples import Direction, Lesson

LONGEST_TERM = 3  # words
PHRASE_SHARE = 0.6  # real glossaries hold more phrases than single words


class TermDrill:
    def __init__(self, dictionary: Iterable[Lesson]) -> None:
        self._translations: defaultdict[tuple[Direction, str], list[str]] = defaultdict(list)
        self._phrases: defaultdict[tuple[Direction, str], list[str]] = defaultdict(list)  # by first word
        for entry in dictionary:
            term = entry.target.lower()
            self._translations[entry.direction, entry.source.lower()].append(term)
            if 1 < len(words := term.split()) <= LONGEST_TERM:
                self._phrases[entry.direction, words[0]].append(term)

    def __call__(self, lessons: Iterable[Lesson], chance: Random) -> Iterator[Lesson]:
        for lesson in lessons:
            if found := list(self._translated_nouns(lesson)):
                (start, end), at, old = chance.choice(found)
                # A phrase that opens with the same word takes the same article.
                phrases = self._phrases.get((lesson.direction, old))
                term = chance.choice(phrases) if phrases and chance.random() < PHRASE_SHARE else old
                yield lesson._replace(
                    source=lesson.source[:start] + term + lesson.source[end:],
                    target=lesson.target[:at] + term + lesson.target[at + len(old) :],
                )

    def _translated_nouns(self, lesson: Lesson) -> Iterator[tuple[Span, int, str]]:
        """Each entry that the source uses as a noun, with its place and form in the target."""
        in_target = {lesson.target[a:b]: a for a, b in _noun_phrases(lesson.target, lesson.direction[1])}
        for start, end in _noun_phrases(lesson.source, lesson.direction[0]):
            for term in self._translations.get((lesson.direction, lesson.source[start:end]), ()):
                if term in in_target and term != lesson.source[start:end]:
                    yield (start, end), in_target[term], term


def _noun_phrases(text: str, language: str) -> Iterator[Span]:
    """Runs of words from a determiner to a punctuation mark or a word of grammar."""
    known, words = conventions(language), list(WORD.finditer(text))
    grammar = known.determiners | known.prepositions | known.conjunctions | known.after_subject
    for index, (before, first) in enumerate(pairwise(words), 1):
        if before[0].lower() in known.determiners and first[0] not in grammar:
            for last in words[index : index + LONGEST_TERM]:
                following = WORD.match(text, last.end() + 1)
                if not following or following[0] in grammar:
                    yield first.start(), last.end()
