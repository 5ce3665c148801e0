"""`tandem train` as a process: stopping, resuming, and several devices."""

import re
import signal
import subprocess
import sys

import pytest
from tensorflow.compat.v1.train import summary_iterator

from tests.training.toy import PAIRS, QUIET, toy_corpus
from translator_core.runtime.folder import ModelFolder
from translator_core.training import run
from translator_core.training.job import Budget, Check, History, Job, TrainingError

TANDEM = "from bot.cli import main; main()"
TWO_DEVICES = """
import tensorflow as tf
cpu, = tf.config.list_physical_devices("CPU")
tf.config.set_visible_devices([cpu])
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
"""


def start(corpus, out, *options, program=TANDEM):
    command = ["train", corpus.path, "--from", "en", "--to", "es", "--out", out, *options]
    return subprocess.Popen(
        [sys.executable, "-u", "-c", program, *command], stdout=subprocess.PIPE, text=True
    )


def read_until(process, pattern):
    for line in process.stdout:
        if match := re.search(pattern, line):
            return match
    pytest.fail(f"The run ended without printing {pattern}")


def test_a_run_survives_a_kill_and_ctrl_c_and_ends_as_a_model(tmp_path, capsys):
    corpus, out, job = toy_corpus(tmp_path), tmp_path / "model", Job("classic-word")
    endless = "--preset", "classic-word", "--epochs", "100000"
    with start(corpus, out, *endless) as first:
        checked = int(read_until(first, r"step (\d+): loss")[1])
        first.kill()
    assert ModelFolder.open(out).config.directions == (("en", "es"),)

    with start(corpus, out, *endless) as second:
        assert int(read_until(second, r"Resuming at step (\d+)")[1]) >= checked
        read_until(second, r"step \d+: loss")
        with pytest.raises(TrainingError, match="Another run"):
            run.train(corpus, out, job, Budget(epochs=1), QUIET)
        second.send_signal(signal.SIGINT)
        stopped = int(read_until(second, r"Stopped at step (\d+)")[1])
        second.stdout.read()  # closing the pipe under its last line would change its status
    assert second.returncode == 130

    with pytest.raises(TrainingError, match="other options"):
        run.train(corpus, out, Job("small"), Budget(epochs=1), QUIET)
    history = run.train(corpus, out, job, Budget(epochs=1), QUIET)
    assert history.steps == history.checks[-1].step == stopped + 1  # its time was up, so one last step
    assert history.checks[0].step == checked
    assert history.checks[-1].loss < history.checks[0].loss
    assert not (out / "training").exists()
    assert (out / "curves.png").read_bytes().startswith(b"\x89PNG")
    events = [event for log in (out / "logs").iterdir() for event in summary_iterator(str(log))]
    logged = {event.step: v.simple_value for event in events for v in event.summary.value if v.tag == "chrf"}
    assert logged[history.steps] == pytest.approx(history.checks[-1].chrf)

    with pytest.raises(TrainingError, match="not empty"):
        run.train(corpus, out, job, Budget(epochs=1), QUIET)
    continued = run.train(corpus, tmp_path / "more", Job(init=str(out)), Budget(epochs=1), QUIET)
    assert continued.checks[0].step == 0
    assert continued.checks[0].loss == pytest.approx(history.best.loss, abs=0.05)


def test_two_devices_share_the_work(tmp_path):
    options = "--epochs", "5", "--normalization", "batch"
    with start(toy_corpus(tmp_path), tmp_path / "model", *options, program=TWO_DEVICES + TANDEM) as process:
        output = process.stdout.read()
    assert process.returncode == 0
    assert "on 2 CPU devices" in output
    losses = [float(loss) for loss in re.findall(r"loss ([\d.]+)", output)]
    assert losses[-1] < losses[0] / 2


def test_the_best_check_is_kept_and_stale_ones_are_counted():
    scores = [(2.0, 30), (1.5, 50), (1.4, 49), (1.6, 50), (1.7, 48)]
    history = History(checks=[Check(step, step, 1, *score) for step, score in enumerate(scores)])
    assert (history.best.step, history.stale_checks) == (1, 2)


@pytest.mark.parametrize(
    ("pairs", "job", "message"),
    [
        (PAIRS[:5] * 10, Job(), "needs 20 different pairs or more, and .* has 5"),
        ([(f"{'word ' * 200}{n}", "largo") for n in range(30)], Job(), "too alike"),
        (
            [(f"{'long ' * 50}{n}", f"largo {n}") for n in range(500)],
            Job("classic-char"),
            "0 usable.*too long",
        ),
        (PAIRS, Job(init="word"), "no vocabulary for en and es"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_the_cause(tmp_path, pairs, job, message):
    with pytest.raises(TrainingError, match=message):
        run.train(toy_corpus(tmp_path, pairs), tmp_path / "model", job, Budget(), QUIET)
    assert not any((tmp_path / "model").iterdir())


def test_a_folder_of_the_users_own_is_left_alone(tmp_path):
    (own := tmp_path / "training" / "pairs").mkdir(parents=True)
    corpus = toy_corpus(own)
    with pytest.raises(TrainingError, match="not empty"):
        run.train(corpus, tmp_path, Job(), Budget(), QUIET)
    assert list(own.iterdir()) == [corpus.path]
