import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from translator_core.engine import Sentence
from translator_core.errors import LanguageError
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.network_engine import NetworkEngine

CLAUSES = ["I missed the bus", "we can eat later", "my sister is ill", "it rains", "call me", "nobody came"]


@pytest.fixture(scope="module", params=["word", "char"])
def folder(request):
    return ModelFolder.open(request.param)


@pytest.fixture(scope="module")
def engine(folder):
    return NetworkEngine(folder)


def sentences(count):
    rng = random.Random(0)
    texts = [", and ".join(rng.sample(CLAUSES, rng.randint(1, 4))) + "." for _ in range(count)]
    return [Sentence(text, "en", "fr") for text in texts]


def texts(results):
    return [[hypothesis.text for hypothesis in hypotheses] for hypotheses in results]


def test_int8_follows_the_reference_outputs(folder, engine):
    rows = [json.loads(line) for line in (folder.path / "reference.jsonl").read_text().splitlines()]
    asked = [
        Sentence(row["text"], "en", "fr", row["tags"][1].strip("<>"))
        if row["tags"][0] == "<2fr>"
        else Sentence(row["text"], "fr", "en")
        for row in rows
    ]
    same = [
        (found, row)
        for (found,), row in zip(engine.translate(asked, 1), rows, strict=True)
        if found.text == row["output"]
    ]
    assert len(same) >= len(rows) - 2  # int8 may settle a near tie differently
    for found, row in same:
        assert found.finished
        assert found.score == pytest.approx(np.mean(row["log_probabilities"]), abs=0.05)


@pytest.mark.parametrize("beam", [1, 4])
def test_a_translation_does_not_depend_on_its_batch(engine, beam):
    asked = sentences(40)
    alone = [engine.translate([sentence], beam)[0] for sentence in asked]
    assert texts(engine.translate(asked, beam)) == texts(alone)


def test_a_beam_finds_likelier_translations_and_ranks_them(engine):
    asked = sentences(30)
    greedy, wide = engine.translate(asked, 1), engine.translate(asked, 4)
    assert sum(found[0].score for found in wide) > sum(found[0].score for found in greedy)
    assert max(map(len, wide)) == 4
    for found in wide:
        scores = [hypothesis.score for hypothesis in found if hypothesis.finished]
        assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("beam", [1, 4])
def test_attention_points_at_the_source_word(engine, beam):
    text = "The red car is in the garden."
    found = engine.translate([*sentences(5), Sentence(text, "en", "fr")], beam)[-1][0]
    attention = found.attention
    start = found.text.index("rouge")
    row = next(i for i, (begin, end) in enumerate(attention.target_spans) if begin <= start < end)
    begin, end = attention.source_spans[attention.weights[row].argmax()]
    assert text.index("red") <= begin <= end <= text.index("red") + 3


def test_threads_share_one_engine(engine):
    asked = sentences(24)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda sentence: engine.translate([sentence], 1)[0], asked))
    assert texts(found) == texts(engine.translate(asked, 1))


def test_a_missing_direction_is_named(engine):
    with pytest.raises(LanguageError, match="en to de"):
        engine.translate([Sentence("Hello", "en", "de")], 1)


def test_translating_is_silent_and_needs_no_tensorflow(translator):
    program = (
        "import sys; from translator_core import Translator; print(Translator().translate('Thank you').text);"
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "Merci\n", "")
