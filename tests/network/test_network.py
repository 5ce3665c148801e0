import json

import numpy as np
import pytest
from keras import ops

from translator_core.network.network import Network
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.vocabulary import PAD, START


def padded(rows):
    longest = max(map(len, rows))
    return np.array([row + [PAD] * (longest - len(row)) for row in rows])


@pytest.mark.parametrize("name", ["word", "char"])
def test_float32_reproduces_the_reference_outputs(name):
    folder = ModelFolder.open(name)
    network = Network.load(folder)
    references = [json.loads(line) for line in (folder.path / "reference.jsonl").read_text().splitlines()]
    source = padded([row["source_ids"] for row in references])
    previous = padded([[START, *row["output_ids"][:-1]] for row in references])

    features, attention = network((source, previous))
    scores = ops.log_softmax(network.logits(features)).numpy()

    assert network.named_weights().keys() == folder.weights().keys()
    for row, score, weights in zip(references, scores, attention.numpy(), strict=True):
        steps = len(row["output_ids"])
        assert score[:steps].argmax(-1).tolist() == row["output_ids"]
        assert score[:steps].max(-1) == pytest.approx(row["log_probabilities"], abs=0.002)
        assert weights[0, :steps].argmax(-1).tolist() == row["attention_peaks"]
