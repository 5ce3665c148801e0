import re
from random import Random

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.training.toy import PAIRS
from translator_core.network.presets import PRESETS
from translator_core.runtime.vocabulary import END, PLACEHOLDERS
from translator_core.training.alignment import Aligner
from translator_core.training.batches import bucketed, padded
from translator_core.training.copying import vary
from translator_core.training.corpus import Pair
from translator_core.training.examples import Example, lessons
from translator_core.training.formality import formality_of
from translator_core.training.loss import SMOOTHING, cross_entropy
from translator_core.training.noise import roughen
from translator_core.training.shards import Shards, gist
from translator_core.training.vocabulary import train_vocabulary

TEXTS = [text for pair in PAIRS for text in pair]


def placeholders(text):
    return [character for character in text if character in PLACEHOLDERS]


def test_both_sides_vary_alike_and_placeholders_count_up():
    counts = set()
    for seed in range(3000):
        source, target = vary(
            "I owe {0} and Mary 120, ok.", "À Mary et {0} je dois 120, ok.", 8, Random(seed)
        )
        assert placeholders(source) == list(PLACEHOLDERS[: len(placeholders(source))])
        assert sorted(placeholders(target)) == placeholders(source)
        assert re.findall(r"[A-Z]\w+|\d+", source) == re.findall(r"[A-Z]\w+|\d+", target)
        counts.add(len(placeholders(source)))
    assert counts == set(range(1, 9))


@settings(derandomize=True, deadline=None)
@given(st.text("aeébcdT12 ,.'?", max_size=30), st.integers(0, 1000))
def test_noise_leaves_placeholders_and_digits_alone(text, seed):
    text = f"{text} {PLACEHOLDERS[0]}"
    kept = re.compile(rf"[\d{PLACEHOLDERS}]")
    assert kept.findall(roughen(text, "fr", Random(seed))) == kept.findall(text)


def test_noise_covers_the_habits_of_chat():
    seen = {roughen("Tu es là, Zoé ?", "fr", Random(seed)) for seed in range(500)}
    assert {"tu es la zoe?", "t'es là, zoé ?", "Tu es là, Zoé ?"} <= seen


@pytest.mark.parametrize(
    ("source", "target", "language", "expected"),
    [
        ("Are you in?", "Tu viens ?", "fr", {"informal"}),
        ("Come in.", "Entrez.", "fr", {"formal"}),
        ("Are you a doctor?", "Sind Sie Arzt?", "de", {"formal"}),
        ("It rains.", "Il pleut.", "fr", {"informal", "formal"}),
    ],
)
def test_the_reference_decides_the_formality_tag(source, target, language, expected):
    assert {formality_of(source, target, language, Random(seed)) for seed in range(30)} == expected


def test_a_one_way_pair_is_taught_one_way():
    pairs = [Pair("u ok", "Ça va ?", suits="forward"), Pair("Yes.", "Oui.")]
    taught = lessons(pairs, ("en", "fr"), [("en", "fr"), ("fr", "en")])
    assert [lesson.target for lesson in taught] == ["Ça va ?", "Oui.", "Yes."]


def test_the_validation_split_is_seeded_and_shares_no_sentence_with_training(tmp_path):
    pairs = [Pair(*pair) for pair in PAIRS] * 2 + [
        Pair(f"{en.upper()}!", f"otro {n}") for n, (en, _) in enumerate(PAIRS)
    ]

    def split(name, rows, seed):
        shards = Shards(tmp_path / name)
        assert shards.fill(rows) == (2 * len(PAIRS), len(PAIRS))
        return shards.hold_out(20, seed), list(shards.shuffled(Random(0)))

    held, rest = split("a", pairs, 0)
    assert len(held) == 20
    assert len(rest) >= 2 * len(PAIRS) - 40
    assert not {gist(pair.source) for pair in held} & {gist(pair.source) for pair in rest}
    assert held == split("b", pairs[::-1], 0)[0] != split("c", pairs, 1)[0]


@pytest.mark.parametrize(("preset", "pieces"), [("classic-word", 3), ("classic-char", 13)])
def test_vocabularies_have_their_unit_and_spell_anything(preset, pieces):
    vocabulary = train_vocabulary(TEXTS, ("en", "es"), PRESETS[preset])
    assert len(vocabulary.encode("red cat eats")) == pieces
    assert vocabulary.decode(vocabulary.encode(text := f"Nguyễn 猫 {PLACEHOLDERS[7]} <2es>")) == text


def test_batches_hold_every_example_with_little_padding():
    lengths = Random(0).choices(range(6, 60), k=3000)
    examples = [Example([5] * length, [6] * (length - 1)) for length in lengths]
    batches = list(bucketed(examples, 500, max_tokens=50).as_numpy_iterator())
    tokens = sum(np.count_nonzero(source) for source, _ in batches)
    assert tokens == sum(length for length in lengths if length <= 50)
    assert max(source.size for source, _ in batches) <= 500
    assert tokens / sum(source.size for source, _ in batches) > 0.9


@pytest.mark.parametrize("preset", ["small", "char"])
def test_alignments_follow_words_that_change_places(preset):
    vocabulary = train_vocabulary(TEXTS, ("en", "es"), PRESETS[preset])
    source = padded([[*vocabulary.tags("es", None), *vocabulary.encode(en), END] for en, _ in PAIRS])
    target = padded([[*vocabulary.encode(es), END] for _, es in PAIRS])
    guide = Aligner(vocabulary, preset == "char", [(source, target)]).guide(source, target)
    for (english, _), looks in zip(PAIRS, guide, strict=True):
        _, end = vocabulary.source_spans(english)[looks[0].argmax() - 1]
        assert english[: end + 1].rstrip().count(" ") == 1  # the animal: first in Spanish, second in English


def test_the_loss_and_its_gradient_are_those_of_smoothed_cross_entropy():
    logits, labels = (
        tf.constant(np.random.default_rng(0).normal(size=(4, 9)), tf.float32),
        tf.constant([1, 8, 0, 1]),
    )
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(logits)
        ours = cross_entropy(logits, labels)
        smoothed = tf.nn.softmax_cross_entropy_with_logits(
            tf.one_hot(labels, 9) * (1 - SMOOTHING) + SMOOTHING / 9, logits
        )
    plain = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    np.testing.assert_allclose(ours, plain, rtol=1e-5)
    np.testing.assert_allclose(tape.gradient(ours, logits), tape.gradient(smoothed, logits), atol=1e-6)
