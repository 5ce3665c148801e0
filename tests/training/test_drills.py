import re
from random import Random

import pytest
from text_to_num import alpha2digit

from translator_core.text.conventions import conventions
from translator_core.training.drills import DRILLS
from translator_core.training.examples import Lesson
from translator_core.training.terms import TermDrill


def lessons(*pairs):
    return [Lesson(source, target, ("en", "fr")) for source, target in pairs]


def drilled(drill, *pairs, times=60):
    found = list(DRILLS.get(drill, drill)(lessons(*pairs) * times, Random(0)))
    assert found
    return found


def test_a_name_changes_alike_on_both_sides_to_words_and_rare_letters():
    found = drilled(
        "names", ("Tom fed the horse.", "Tom a nourri le cheval."), ("Super, thanks.", "Super, merci.")
    )
    names = {lesson.source.removesuffix(" fed the horse.") for lesson in found}
    assert all(lesson.target == lesson.source.split()[0] + " a nourri le cheval." for lesson in found)
    assert "Horse" in names
    assert names & conventions("en").wordlike_names
    assert any(not name.isascii() for name in names)


def test_a_count_keeps_one_value_in_digits_or_in_words():
    found = drilled("numbers", ("I sold 75 chairs.", "J'ai vendu 75 chaises."))
    values = [
        [
            re.search(r"\d+", alpha2digit(text, code))[0]
            for text, code in zip(each[:2], each.direction, strict=True)
        ]
        for each in found
    ]
    assert all(english == french for english, french in values)
    assert len({english for english, _ in values}) > 10
    assert any("quatre-vingt-" in lesson.target for lesson in found)


def test_an_hour_stays_an_hour_and_a_code_stays_whole():
    for lesson in drilled("numbers", ("Take AB1234 at 5.", "Prends AB1234 à 5 h.")):
        code, hour = re.fullmatch(r"Take (\w{6}) at (\d+)\.", lesson.source).groups()
        assert lesson.target == f"Prends {code} à {hour} h."
        assert 2 <= int(hour) <= 12


def test_only_the_source_loses_its_accents():
    found = drilled("no-accents", ("Un café.", "A café."), ("Un chat.", "A cat."), times=1)
    assert [lesson[:2] for lesson in found] == [("Un cafe.", "A café.")]


def test_run_ons_keep_every_clause_and_one_formality():
    pairs = ("You sing.", "Tu chantes."), ("You dance.", "Vous dansez."), ("You read.", "Tu lis.")
    found = drilled("run-ons", *pairs)
    for lesson in found:
        assert lesson.source.lower().count("you") == lesson.target.count(",") + 1 >= 3
        assert not {"tu", "vous"} <= set(lesson.target.lower().split())
    assert {"," in lesson.source for lesson in found} == {True, False}


def test_joined_sentences_hold_four_to_eight_slots_each_once():
    found = drilled(
        "placeholders", ("{0} misses {1}.", "{1} manque à {0}."), ("Ask {0}.", "Demande à {0}."), times=200
    )
    counts = set()
    for lesson in found:
        slots = [sorted(re.findall(r"\{(\d)\}", text)) for text in lesson[:2]]
        assert slots[0] == slots[1] == list("01234567")[: len(slots[0])]
        counts.add(len(slots[0]))
    assert counts == {4, 5, 6, 7, 8}


@pytest.fixture
def terms():
    return TermDrill(lessons(("Sheet", "Feuille"), ("Roadmap", "Feuille de route"), ("Next", "Prochain")))


def test_a_term_is_written_into_the_source_and_takes_the_same_article(terms):
    found = drilled(terms, ("The sheet is lost.", "La feuille est perdue."))
    assert {lesson[:2] for lesson in found} == {
        ("The feuille is lost.", "La feuille est perdue."),
        ("The feuille de route is lost.", "La feuille de route est perdue."),
    }


def test_an_adjective_is_no_term(terms):
    assert not list(terms(lessons(("Take the next train.", "Prends le prochain train.")), Random(0)))
