"""Continuing a model on a mix of corpora."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.training.toy import PAIRS, QUIET, toy_corpus
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.vocabulary import PLACEHOLDERS
from translator_core.training import run
from translator_core.training.corpus import CorpusError
from translator_core.training.examples import ExampleMaker, Lesson
from translator_core.training.job import Budget, Job
from translator_core.training.mix import Mix
from translator_core.training.shards import Shards
from translator_core.training.unseen import told_apart
from translator_core.training.workspace import Workspace


def mix(folder, *parts):
    toy_corpus(folder)
    (folder / "mix.toml").write_text(f"corpus = [{', '.join(parts)}]")
    return Mix(folder / "mix.toml", "en", "es")


def test_each_corpus_counts_as_often_as_asked_and_in_the_directions_it_suits(tmp_path):
    (tmp_path / "slang.tsv").write_text("gimme\tdame\ten-es\nbroken row\n")
    corpus = mix(tmp_path, '{path = "slang.tsv", times = 5}', '{path = "toy.tsv", times = 0.5}')
    shards = Shards(tmp_path / "shards")
    shards.fill(corpus)
    found = Counter((pair.source == "gimme", pair.suits) for pair in shards.shuffled(Random(0)))
    assert (found[True, "forward"], found[True, "backward"]) == (5, 0)
    assert found[False, "forward"] == found[False, "backward"] == pytest.approx(len(PAIRS) / 2, rel=0.25)
    assert list(corpus) == list(corpus)
    assert corpus.skipped.report() == ["Skipped 1 row (slang.tsv: one side is missing): line 2"]


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ('{path = "gone.tsv"}', "gone.tsv"),
        ('{path = "toy.tsv", weight = 2}', "weight"),
        ('{path = "toy.tsv", times = 0}', "times"),
        ('{path = "toy.tsv", drill = "verbs"}', "No drill 'verbs'"),
        ('{path = "toy.tsv", machine_made = "de"}', "must be en or es"),
        ("{path = ", "Cannot read"),
    ],
)
def test_a_faulty_mix_is_refused_with_its_cause(tmp_path, part, cause):
    with pytest.raises(CorpusError, match=cause):
        list(mix(tmp_path, part))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mix_saved_on_windows_reads_the_same(tmp_path, encoding):
    corpus = mix(tmp_path, '\n{path = "toy.tsv"}\n')
    clean = list(corpus)
    corpus.path.write_text(corpus.path.read_text(), encoding, newline="\r\n")
    assert list(corpus) == clean


@pytest.mark.parametrize(("machine_made", "tag"), [("fr", "<mt>"), ("en", "<bt>")])
def test_a_machine_made_pair_is_tagged_by_the_side_that_the_machine_wrote(machine_made, tag):
    folder = ModelFolder.open("word")
    lesson = Lesson("A tree.", "Un arbre.", ("en", "fr"), machine_made)
    example = ExampleMaker(folder.config, folder.vocabulary).varied(lesson, Random(0))
    assert folder.vocabulary.pieces.id_to_piece(example.source[2]) == tag


def test_unseen_pieces_in_use_get_starts_of_their_own_and_nothing_else_changes():
    folder = ModelFolder.open("char")
    ids = folder.vocabulary.pieces.piece_to_id(list(PLACEHOLDERS))
    weights = folder.weights()
    weights["embedding"][ids[3:]] = weights["embedding"][1]
    after = told_apart(weights, folder.vocabulary, set(ids[:7]))["embedding"]
    assert np.flatnonzero((after != weights["embedding"]).any(axis=1)).tolist() == ids[3:7]
    assert np.corrcoef(after[ids[3:7]])[np.triu_indices(4, 1)].max() < 0.9


def test_a_continued_run_ends_as_the_mean_of_its_last_checks(tmp_path, monkeypatch):
    run.train(toy_corpus(tmp_path), tmp_path / "first", Job("classic-word"), Budget(epochs=1), QUIET)
    checked, save = [], Workspace.save_recent

    def record(workspace, weights, slot):
        checked.append(weights["output_bias"])
        save(workspace, weights, slot)

    monkeypatch.setattr(Workspace, "save_recent", record)
    job = Job(init=str(tmp_path / "first"), learning_rate=1e-3, placeholders=8, average=3)
    run.train(
        mix(tmp_path, '{path = "toy.tsv", times = 2}'), tmp_path / "second", job, Budget(epochs=1), QUIET
    )
    folder = ModelFolder.open(tmp_path / "second")
    assert folder.config.placeholders == 8
    assert folder.weights()["output_bias"] == pytest.approx(np.mean(checked[-3:], axis=0), abs=1e-6)
    assert not np.allclose(checked[-1], checked[-3])
