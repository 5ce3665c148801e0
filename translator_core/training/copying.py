"""Changes both sides of a pair alike, so that the model learns to copy names, numbers and placeholders."""

import re
from random import Random

import regex

from translator_core.runtime.vocabulary import PLACEHOLDERS

_SLOT = re.compile(r"\{[0-7]\}")  # how a corpus writes a placeholder
_COPIED = regex.compile(r"(?<![\w'-]|\d[.,:])(?:\p{Lu}\p{Ll}{2,}|[1-9]\d+)(?![\w-]|[.,:]\d)")
_ENDING = re.compile(r" ?[.?!。]*$")
_MARKED = re.compile("[\ue100-\ue1ff]")
_FIRST_MARK = 0xE100  # placeholders wait here until their order in the source is known


def vary(source: str, target: str, placeholders: int, chance: Random) -> tuple[str, str]:
    """Uses at most `placeholders` of them, or as many as the pair's own slots."""
    slots = sorted(set(_SLOT.findall(source)) & set(_SLOT.findall(target)))
    free = [chr(_FIRST_MARK + number) for number in range(max(placeholders, len(slots)))]
    changes = {slot: free.pop() for slot in slots}
    for word in sorted(set(_COPIED.findall(source)) & set(_COPIED.findall(target))):
        draw = chance.random()
        if draw < 0.1 and free:
            changes[word] = free.pop()
        elif draw < 0.25:
            changes[word] = _number_like(word, chance) if word.isdigit() else _made_up_name(chance)
    if changes:
        source, target = (_replace(text, changes) for text in (source, target))
    if free and chance.random() < 0.05:
        source, target = _attach(source, target, free[: chance.choice([1, 1, 2, 3, 8])], chance)
    order = dict(zip(map(ord, dict.fromkeys(_MARKED.findall(source))), PLACEHOLDERS, strict=False))
    return (source.translate(order), target.translate(order)) if order else (source, target)


def _replace(text: str, changes: dict[str, str]) -> str:
    for pattern in (_SLOT, _COPIED):
        text = pattern.sub(lambda match: changes.get(match[0], match[0]), text)
    return text


def _attach(source: str, target: str, marks: list[str], chance: Random) -> tuple[str, str]:
    """Puts placeholders where links and mentions go: before the sentence, after it, or at its one comma."""
    marks = marks[: chance.randint(min(len(marks), 3), len(marks))]
    cut = chance.randint(0, len(marks))
    joint = chance.choice([" ", " ", ", "])
    before, after = joint.join(marks[:cut]), joint.join(marks[cut:])
    at_comma = source.count(", ") == target.count(", ") == 1 and chance.random() < 0.5
    inside = chance.random() < 0.5

    def attach(text: str) -> str:
        if before:
            text = text.replace(", ", f" {before}, ") if at_comma else f"{before} {text}"
        if after:
            text = _ENDING.sub(rf" {after}\g<0>", text, count=1) if inside else f"{text} {after}"
        return text

    return attach(source), attach(target)


def _number_like(number: str, chance: Random) -> str:
    digits = min(len(number), 12) + chance.choice([0, 0, 0, 1, 3])
    return str(chance.randrange(10 ** (digits - 1), 10**digits))


def _made_up_name(chance: Random) -> str:
    onsets = [*"bcdfghjklmnprstvwyz", "", "ch", "sh", "br", "th"]
    syllables = (chance.choice(onsets) + chance.choice("aaeeiou") for _ in range(chance.randint(2, 3)))
    return ("".join(syllables) + chance.choice(["", "", *"dklmnrst"])).capitalize()
