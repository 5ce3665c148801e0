"""Which engine translates which pair of languages."""

from pathlib import Path

from translator_core.engine import Engine
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.network_engine import NetworkEngine


class Routes:
    def __init__(self, model: str | Path) -> None:
        self.main: Engine = NetworkEngine(ModelFolder.open(model))
        self.directions = list(self.main.directions)
        self.languages = list(dict.fromkeys(code for direction in self.directions for code in direction))

    def engine(self, source: str, target: str) -> Engine:
        return self.main

    def explain_missing(self, source: str | None, target: str | None, pair: tuple[str, str] | None) -> str:
        source, target = pair if pair and not {*pair} <= {*self.languages} else (source, target)
        wanted = f" from {source!r}" * (source is not None) + f" to {target!r}" * (target is not None)
        available = ", ".join(f"{a} to {b}" for a, b in self.directions)
        return f"No model translates{wanted}. Available: {available}."
