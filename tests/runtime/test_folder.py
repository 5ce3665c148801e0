import numpy as np
import pytest

from tests.models import copy_of
from translator_core.errors import ModelError
from translator_core.runtime.folder import ModelFolder


@pytest.mark.parametrize("file", ["model.json", "vocabulary.spm", "weights.safetensors"])
@pytest.mark.parametrize("damage", ["cut", "emptied", "missing"])
def test_a_damaged_file_is_named(tmp_path, file, damage):
    path = copy_of("char", tmp_path / "model") / file
    data = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes(data[: len(data) // 2] if damage == "cut" else b"")
    with pytest.raises(ModelError, match=f"cannot read {file}"):
        ModelFolder.open(path.parent)


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(ModelError, match="upgrade Tandem"):
        ModelFolder.open(copy_of("char", tmp_path / "model", format=2, network="of a new kind"))


def test_writing_keeps_the_weights(tmp_path):
    char = ModelFolder.open("char")
    ModelFolder.write(tmp_path, char.config, char.vocabulary, weights := char.weights())
    again = ModelFolder.open(tmp_path)
    assert again.config == char.config
    for name, tensor in again.weights().items():
        np.testing.assert_allclose(tensor, weights[name], atol=1e-5)


@pytest.mark.parametrize("name", ["word", "char"])
def test_pieces_cover_their_text(name):
    vocabulary = ModelFolder.open(name).vocabulary
    text = "Nguyễn a dit \ue000 : « 你好 », à 5 h."
    spans = vocabulary.source_spans(text)
    assert "".join(text[start:end] for start, end in dict.fromkeys(spans)) == text.replace(" ", "")
    assert vocabulary.target_spans(vocabulary.encode(text), text) == spans


def test_whoever_can_read_a_written_config_can_read_its_weights(tmp_path):
    char = ModelFolder.open("char")
    ModelFolder.write(tmp_path, char.config, char.vocabulary, char.weights())
    assert len({path.stat().st_mode for path in tmp_path.iterdir()}) == 1
