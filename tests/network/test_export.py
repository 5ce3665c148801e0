import pytest

from tests.models import TINY, untrained
from translator_core.errors import ModelError
from translator_core.network.export import _check, export
from translator_core.network.network import Network
from translator_core.runtime.graphs import CompiledNetwork


def test_graphs_that_hold_other_weights_are_caught(tmp_path):
    export(untrained(tmp_path / "model"), tmp_path)
    with pytest.raises(ModelError, match="disagree"):
        _check(Network(TINY), CompiledNetwork(tmp_path, TINY))
