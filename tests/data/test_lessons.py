"""The project's own training pairs."""

import json
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import pytest

from translator_core.text.cleaning import without_accents

DATA = Path(__file__).parents[2] / "data"
CLOSE = 0.7  # the share of word pairs from which two sentences count as one


def rows(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def words(text):
    return tuple(re.findall("[a-z0-9]+", without_accents(text.casefold().replace("œ", "oe"))))


def copies(texts, held_out):
    """The texts that repeat a held-out line or one of its sentences, or nearly do."""
    sentences = {words(part) for text in held_out for part in (text, *re.split(r"(?<=[.?!])\s+", text))}
    by_pair = defaultdict(list)
    for pairs in (set(pairwise(sentence)) for sentence in sentences if len(sentence) > 3):
        for pair in pairs:
            by_pair[pair].append(pairs)

    def is_copy(sentence):
        own = set(pairwise(sentence)) if len(sentence) > 3 else set()
        others = (other for pair in own if len(by_pair[pair]) < 400 for other in by_pair[pair])
        return sentence in sentences or any(2 * len(own & o) >= CLOSE * (len(own) + len(o)) for o in others)

    return [text for text in texts if is_copy(words(text))]


@pytest.fixture(scope="module")
def lessons():
    return [row for path in DATA.glob("lessons/*.tsv") for row in rows(path)]


def test_a_reworded_copy_is_found():
    held_out = ["Hello. Could you water my plants on Sunday?"]
    texts = ["HELLO!", "could you water my plants on Monday", "My plants need water."]
    assert copies(texts, held_out) == texts[:2]


def test_each_pair_has_two_sides_with_the_same_slots_and_a_direction(lessons):
    assert len(lessons) > 4000
    for english, french, direction in lessons:
        assert direction in ("both", "en-fr", "fr-en")
        assert sorted(re.findall(r"\{\d\}", english)) == sorted(re.findall(r"\{\d\}", french))


def test_no_lesson_copies_a_check_sentence(lessons):
    checks = [row[2] for row in rows(DATA / "checks.tsv")[1:]]
    assert copies([text for row in lessons for text in row[:2]], checks) == []


def test_no_lesson_copies_a_test_set(lessons, shared):
    held_out = [json.loads(line)["text"] for line in (shared / "cases.jsonl").read_text("utf-8").splitlines()]
    for path in shared.glob("eval/*.tsv"):
        if "en-es" not in path.name:
            held_out += [text for row in rows(path) for text in row[:2]]
    assert copies([text for row in lessons for text in row[:2]], held_out) == []
