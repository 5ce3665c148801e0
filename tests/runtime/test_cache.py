import shutil
import subprocess
import sys
import time

import pytest

from tests.models import untrained
from translator_core.engine import Sentence
from translator_core.errors import ModelError
from translator_core.runtime.cache import compiled
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.network_engine import NetworkEngine

COMPILE = "import sys; from translator_core import Translator; Translator(sys.argv[1])"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    return untrained(tmp_path / "tiny")


def start_compiling(folder):
    return subprocess.Popen([sys.executable, "-c", COMPILE, folder.path], stderr=subprocess.PIPE, text=True)


def test_a_kill_then_two_processes_at_once_leave_one_whole_entry(cache, folder, caplog):
    killed = start_compiling(folder)
    while not any(cache.glob("*/*/*.tflite")):
        assert killed.poll() is None
        time.sleep(0.01)
    killed.kill()
    killed.communicate()

    racers = [start_compiling(folder) for _ in range(2)]
    messages = [racer.communicate()[1] for racer in racers]
    assert [racer.returncode for racer in racers] == [0, 0]
    assert sum("Compiling the model" in message for message in messages) == 1

    moved = ModelFolder.open(shutil.copytree(folder.path, folder.path.with_name("moved")))
    assert list(cache.glob("*/*/")) == [compiled(moved)]
    assert "Compiling" not in caplog.text


def test_a_damaged_graph_is_compiled_again(cache, folder):
    asked = [Sentence("Hello", "en", "fr")]
    before = NetworkEngine(folder).translate(asked, 1)[0][0]
    graph = compiled(folder) / "decode.tflite"
    damaged = bytearray(graph.read_bytes())
    damaged[len(damaged) // 2] ^= 0xFF
    graph.write_bytes(damaged)

    after = NetworkEngine(folder).translate(asked, 1)[0][0]

    assert graph.read_bytes() != damaged
    assert (after.text, after.score) == (before.text, before.score)


def test_other_weights_get_another_key(tmp_path, folder):
    assert untrained(tmp_path / "other").digest != folder.digest


def test_a_cache_that_cannot_be_written_is_named(cache, folder):
    cache.write_text("a file, not a folder")
    with pytest.raises(ModelError, match="TANDEM_CACHE"):
        compiled(folder)
