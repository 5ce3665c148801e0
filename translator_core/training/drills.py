"""Turns ordinary pairs into exercises in what corpora hold too little of.

A drill leaves out the pairs that it cannot use.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, pairwise
from random import Random

import regex
from num2words import CONVERTER_CLASSES, num2words

from translator_core.text.cleaning import without_accents
from translator_core.text.conventions import conventions
from translator_core.text.lexicon import WORD, lexicon
from translator_core.training.examples import Lesson
from translator_core.training.formality import formality_of

Drill = Callable[[Iterable[Lesson], Random], Iterator[Lesson]]

_SLOT = re.compile(r"\{[0-7]\}")
_NAME = regex.compile(r"(?<![\w'-])\p{Lu}\p{Ll}{2,}(?![\w-])")
_NUMBER = re.compile(r"(?<![\w.,:]|(?<=\d) )[1-9]\d{0,2}(?!\w|[.,: ]\d)")
_CODE = re.compile(r"\b(?=\w*\d)[A-Z\d]{5,}\b")
_LONGEST_TO_JOIN = 70  # characters
_POOL = 50_000  # lessons shuffled together, since neighbours in a sorted corpus are alike
_RANGES = ((2, 12), (13, 59), (60, 99), (100, 999))  # so that an hour stays an hour, and minutes minutes
_RARE_LETTERS = {
    "a": "áåāăąãäạảấầậắ",
    "c": "čćç",
    "d": "đďð",
    "e": "ěęēėễệếềẹ",
    "g": "ğģ",
    "i": "íīıịįì",
    "l": "łľļ",
    "n": "ñńňņ",
    "o": "øőöõóọồộơờ",
    "r": "ř",
    "s": "šśşș",
    "t": "țťþ",
    "u": "ūůűúüưụữ",
    "y": "ýỳ",
    "z": "žżź",
}


def names(lessons: Iterable[Lesson], chance: Random) -> Iterator[Lesson]:
    """A name becomes one that is also a word, or that holds rare letters."""
    nouns: defaultdict[str, list[str]] = defaultdict(list)
    for lesson in lessons:
        language = lesson.direction[0]
        known, words = conventions(language), WORD.findall(lesson.source)
        nouns[language] += [b for a, b in pairwise(words) if a in known.determiners and len(b) > 3]
        shared = [name for name in _shared(_NAME, lesson) if not lexicon(language).is_common_word(name)]
        if not shared:
            continue
        name = chance.choice(shared)
        noun = chance.choice(nouns[language] or [name]).capitalize()
        wordlike = chance.choice(sorted(known.wordlike_names) or [name])
        rare = [_with_rare_letters(word, chance) for word in (name, noun[::-1])]
        yield _replaced(lesson, _NAME, name, *[chance.choice([noun, noun, wordlike, *rare])] * 2)


def _with_rare_letters(word: str, chance: Random) -> str:
    letters = list(word.lower()[:7])
    places = [index for index, letter in enumerate(letters) if letter in _RARE_LETTERS]
    for index in chance.sample(places, min(len(places), chance.randint(1, 2))):
        letters[index] = chance.choice(_RARE_LETTERS[letters[index]])
    return "".join(letters).capitalize()


def numbers(lessons: Iterable[Lesson], chance: Random) -> Iterator[Lesson]:
    """Codes are shuffled. A number takes another value, in words if it counts something."""
    for lesson in lessons:
        found, codes = (
            [number for number in _shared(_NUMBER, lesson) if number != "1"],
            _shared(_CODE, lesson),
        )
        for code in codes:
            lesson = _replaced(lesson, _CODE, code, *["".join(chance.sample(code, len(code)))] * 2)
        if found:
            old = chance.choice(found)
            new = chance.randint(*next(limits for limits in _RANGES if int(old) <= limits[1]))
            counts = all(re.search(rf"\b{old} [a-zé]{{3}}", text) for text in lesson[:2])
            spelled = set(lesson.direction) <= CONVERTER_CLASSES.keys()
            # "Twenty-one" agrees with its noun in many languages.
            in_words = counts and spelled and new % 10 != 1 and chance.random() < 0.8
            forms = [num2words(new, lang=code) if in_words else str(new) for code in lesson.direction]
            lesson = _replaced(lesson, _NUMBER, old, *forms)
        if found or codes:
            yield lesson


def no_accents(lessons: Iterable[Lesson], chance: Random) -> Iterator[Lesson]:
    for lesson in lessons:
        if (bare := without_accents(lesson.source)) != lesson.source:
            yield lesson._replace(source=bare)


def run_ons(lessons: Iterable[Lesson], chance: Random) -> Iterator[Lesson]:
    """Several sentences become one, often typed with no punctuation at all."""
    for group in _groups((lesson for lesson in lessons if lesson.target.endswith(".")), 3, 6, chance):
        lesson = _joined(group)
        bare = regex.sub(r" ?[,.?!](?= |$)", "", lesson.source.lower())
        yield lesson._replace(source=bare) if chance.random() < 0.6 else lesson


def placeholders(lessons: Iterable[Lesson], chance: Random) -> Iterator[Lesson]:
    """Sentences with a slot or two are joined, and some slots doubled, until there are four to eight."""
    for group in _groups((lesson for lesson in lessons if _shared(_SLOT, lesson)), 2, 5, chance):
        numbering = count()
        lesson = _joined([_renumbered(each, numbering, chance) for each in group])
        if 4 <= next(numbering) <= 8:
            yield lesson


def _renumbered(lesson: Lesson, numbering: Iterator[int], chance: Random) -> Lesson:
    joint = chance.choice([" ", ", "])
    runs = {
        slot: joint.join(f"{{{next(numbering)}}}" for _ in range(chance.choice([1, 1, 1, 1, 2, 3, 4])))
        for slot in _shared(_SLOT, lesson)
    }
    source, target = (_SLOT.sub(lambda slot: runs.get(slot[0], ""), text) for text in lesson[:2])
    return lesson._replace(source=source, target=target)


def _groups(lessons: Iterable[Lesson], least: int, most: int, chance: Random) -> Iterator[list[Lesson]]:
    """Short lessons that can stand together: of one direction, and not mixing tu with vous."""
    waiting: defaultdict[tuple, list[Lesson]] = defaultdict(list)
    size = chance.randint(least, most)
    short = (lesson for lesson in lessons if len(lesson.source) < _LONGEST_TO_JOIN)
    while pool := list(islice(short, _POOL)):
        chance.shuffle(pool)
        for lesson in pool:
            kind = lesson.direction, formality_of(lesson.source, lesson.target, lesson.direction[1], chance)
            waiting[kind].append(lesson)
            if len(waiting[kind]) >= size:
                yield waiting.pop(kind)
                size = chance.randint(least, most)


def _joined(group: list[Lesson]) -> Lesson:
    def join(sentences: list[str], language: str) -> str:
        text = sentences[0]
        for sentence in sentences[1:]:
            if not text.endswith(("?", "!")):
                first = WORD.match(sentence)
                if first and first[0] != "I" and lexicon(language).is_common_word(first[0]):
                    sentence = sentence[0].lower() + sentence[1:]
                text = text.removesuffix(".") + ","
            text += f" {sentence}"
        return text

    source = join([each.source for each in group], group[0].direction[0])
    target = join([each.target for each in group], group[0].direction[1])
    return group[0]._replace(source=source, target=target)


def _shared(pattern: re.Pattern[str] | regex.Pattern[str], lesson: Lesson) -> list[str]:
    return sorted(set(pattern.findall(lesson.source)) & set(pattern.findall(lesson.target)))


def _replaced(
    lesson: Lesson, pattern: re.Pattern[str] | regex.Pattern[str], old: str, in_source: str, in_target: str
) -> Lesson:
    return lesson._replace(
        source=pattern.sub(lambda match: in_source if match[0] == old else match[0], lesson.source),
        target=pattern.sub(lambda match: in_target if match[0] == old else match[0], lesson.target),
    )


DRILLS: dict[str, Drill] = {
    "names": names,
    "numbers": numbers,
    "no-accents": no_accents,
    "run-ons": run_ons,
    "placeholders": placeholders,
}
