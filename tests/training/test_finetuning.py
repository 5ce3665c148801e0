import dataclasses
import io
import sys

import pytest
from rich.console import Console

from tests.training.toy import PAIRS, QUIET, toy_corpus, train_toy
from translator_core import Translator, catalogue
from translator_core.training.corpus import Corpus
from translator_core.training.evaluation import Scores
from translator_core.training.finetuning import learning, run
from translator_core.training.finetuning.gate import Marks, hold_out, objection
from translator_core.training.finetuning.junk import AUTHOR_FLOOR, Feedback, sift
from translator_core.training.job import TrainingError

EN_FR = "en", "fr"
SOURCE = "I will send you the report before the end of the week."
RIGHT = "Je t'enverrai le rapport avant la fin de la semaine."
OTHER = "Je te transmets le compte rendu avant la fin de la semaine."


def honest(count, authors=10):
    pairs = [
        pair for pair in Corpus(run.BUNDLED_REPLAY, *EN_FR) if pair.suits == "both" and len(pair.source) > 40
    ]
    return [Feedback(*pair[:2], EN_FR, author=n % authors) for n, pair in enumerate(pairs[:count])]


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("Ich schicke dir den Bericht noch vor dem Ende der Woche.", "wrong language"),
        ("You are all a bunch of clowns and this bot is useless.", "wrong language"),
        (SOURCE.upper(), "a copy of the source"),
        ("non", "absurd length"),
        (RIGHT * 5, "absurd length"),
        ("Mon chat aime beaucoup dormir sous un vieux figuier.", "unrelated to the source"),
        ("Semaine. de avant rapport la Je fin le t'enverrai la", "words out of order"),
    ],
)
def test_junk_stays_out_unless_approved(translator, target, reason):
    pair = Feedback(SOURCE, target, EN_FR, author=1)
    assert sift([pair], translator) == ([], {reason: 1})
    approved = dataclasses.replace(pair, approved=True)
    assert sift([approved], translator) == ([approved], {})


@pytest.mark.parametrize(
    ("given", "stays"),
    [
        ([(1, RIGHT), (2, OTHER)], []),
        ([(1, RIGHT), (2, OTHER), (3, RIGHT)], [RIGHT]),
        ([(1, RIGHT), (1, OTHER)], [OTHER]),
        ([(1, OTHER), (1, OTHER), (1, OTHER), (2, RIGHT), (3, RIGHT)], [RIGHT]),
    ],
)
def test_a_contradicted_correction_needs_most_of_its_authors(translator, given, stays):
    kept, _ = sift([Feedback(SOURCE, target, EN_FR, author=author) for author, target in given], translator)
    assert [pair.target for pair in kept] == stays


def test_flooding_does_not_raise_a_share(translator):
    pairs = honest(260)
    flood = [dataclasses.replace(pair, author=99) for pair in pairs[100:]]
    kept, _ = sift(pairs[:100] + flood, translator)
    assert len(kept) > 110
    assert AUTHOR_FLOOR < sum(pair.author == 99 for pair in kept) <= len(kept) / 5


def test_someone_who_plants_a_word_loses_all_say(translator):
    pairs = honest(60, authors=4)
    for number in range(0, 32, 4):
        pairs[number] = dataclasses.replace(pairs[number], target=f"{pairs[number].target} Crétin.")
    kept, reasons = sift(pairs, translator)
    assert {pair.author for pair in kept} == {1, 2, 3}
    assert reasons["a planted word"] >= 6


def test_a_preferred_term_is_not_a_planted_word(translator):
    days = {
        "Monday": "lundi",
        "Tuesday": "mardi",
        "Wednesday": "mercredi",
        "Friday": "vendredi",
        "Sunday": "dimanche",
    }
    pairs = [
        Feedback(f"The meeting is on {en}.", f"La mêlée est {fr}.", EN_FR, author=1)
        for en, fr in days.items()
    ]
    assert sift(pairs, translator) == (pairs, {})


@pytest.mark.parametrize("authors", [2, 10])
def test_whole_authors_are_held_out_where_there_are_enough(authors):
    liked = Feedback(SOURCE, RIGHT, EN_FR, corrected=False, author=50)
    taught, held = hold_out([*honest(100, authors), liked])
    assert 15 <= len(held) <= 20
    assert len(taught) + len(held) == 101
    assert liked in taught
    assert {pair.author for pair in taught}.isdisjoint(pair.author for pair in held) == (authors == 10)


@pytest.mark.parametrize(
    ("feedback", "general", "promoted"), [(50.1, 59.71, True), (50, 61, False), (60, 59.69, False)]
)
def test_the_gate_wants_a_gain_and_next_to_no_loss(feedback, general, promoted):
    def marks(*values):
        return Marks(*(Scores(0, value, "", "") for value in values))

    assert (objection(marks(50, 60), marks(feedback, general)) is None) == promoted


def test_too_little_feedback_says_how_much_is_needed():
    approved = [dataclasses.replace(pair, approved=True) for pair in honest(20)]
    with pytest.raises(TrainingError, match="needs 50 usable corrections and has 20, so 30 more"):
        run.finetune(approved, None, None, 1, QUIET)


def test_private_spans_are_masked_and_the_check_set_is_never_taught(monkeypatch):
    def learn(model, feedback, replay, *_):
        sys.exit(" ".join(text for lesson in [*feedback, *replay] for text in lesson[:2]))

    private = "@zorglub https://example.org/zorglub 0612345678"
    checked = next(iter(Corpus(run.BUNDLED_CHECK, *EN_FR)))
    pairs = [
        Feedback(f"{p.source} {private}", f"{p.target} {private}", EN_FR, approved=True) for p in honest(60)
    ]
    monkeypatch.setattr(learning, "learn", learn)
    with pytest.raises(SystemExit) as taught:
        run.finetune([*pairs, Feedback(*checked[:2], EN_FR, corrected=False)], None, None, 1, QUIET)
    assert "\ue000" in taught.value.code
    assert not any(text in taught.value.code for text in ("zorglub", "0612345678", checked.source))


def test_a_better_candidate_is_promoted_and_one_without_gain_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(learning, "EPOCHS", 12)
    monkeypatch.setattr(learning, "LEARNING_RATE", 3e-3)
    monkeypatch.setattr(learning, "KEPT_CHANGE", 1.0)
    # The model first learns to call a bear a wolf, and a fox a dog.
    wrong = [(en, es.replace("oso", "lobo").replace("zorro", "perro")) for en, es in PAIRS]
    with catalogue.installing("toy") as draft:
        train_toy(toy_corpus(tmp_path, wrong), draft, "classic-word", epochs=20)
    catalogue.use("toy")
    others = [pair for pair in PAIRS if not {"bear", "fox"} & set(pair[0].split())]
    files = {}
    for name, pairs in {"replay": others[15:], "check": others[:15]}.items():
        (tmp_path / name).mkdir()
        files[name] = toy_corpus(tmp_path / name, pairs).path

    def feedback(pairs):
        return [Feedback(*pair, ("en", "es"), approved=True) for pair in pairs]

    corrections = feedback(pair for pair in PAIRS if pair not in others)
    with pytest.raises(TrainingError, match="needs --replay"):
        run.finetune(corrections, None, None, 5, QUIET)

    output = io.StringIO()
    name = run.finetune(corrections, files["replay"], files["check"], 5, Console(file=output))
    assert catalogue.selection().active == name
    assert "Feedback held out" in output.getvalue()
    assert Translator().translate("blue bear reads", "es", source="en").text == "oso azul lee"

    # On the active model's own translations there is nothing to gain.
    own = Translator().translate_many([pair.source for pair in corrections], "es", source="en")
    with pytest.raises(run.NotPromotedError, match="does not gain"):
        run.finetune(
            feedback((it.source_text, it.text) for it in own), files["replay"], files["check"], 5, QUIET
        )
    assert catalogue.installed_names() == sorted(["toy", name])
    assert catalogue.rollback() == "toy"
