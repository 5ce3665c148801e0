"""Which engine translates which pair of languages."""

from pathlib import Path

from translator_core import catalogue
from translator_core.engine import Engine
from translator_core.pivot import PivotEngine
from translator_core.pool import engine_for
from translator_core.runtime.folder import ModelFolder

PIVOT = "en"


class Routes:
    """A pair goes to the first model that has it, or else through English. Models load when needed."""

    def __init__(self, model: str | Path | None) -> None:
        folders = catalogue.serving(model)
        self.main = engine_for(folders[0])
        self._folders: dict[tuple[str, str], catalogue.Folder] = {}
        for folder in folders:
            for source, target in folder.config.directions:
                self._folders.setdefault((source, target), folder)
        direct = list(self._folders)
        pivoted = [(a, d) for a, b in direct for c, d in direct if b == c == PIVOT and a != d]
        self.directions = list(dict.fromkeys(direct + pivoted))
        self.languages = list(dict.fromkeys(code for direction in direct for code in direction))

    def engine(self, source: str, target: str) -> Engine:
        if not (folder := self._folders.get((source, target))):
            return PivotEngine(self.engine(source, PIVOT), PIVOT, self.engine(PIVOT, target))
        return self.main if folder.version == self.main.version else engine_for(folder)

    def has_formality(self, target: str) -> bool:
        folders = (folder for (_, to), folder in self._folders.items() if to == target)
        return any(
            isinstance(folder, ModelFolder) and target in folder.config.formality for folder in folders
        )

    def explain_missing(self, source: str | None, target: str | None) -> str:
        wanted = f" from {source!r}" * (source is not None) + f" to {target!r}" * (target is not None)
        available = ", ".join(f"{a} to {b}" for a, b in self._folders)
        message = f"No model translates{wanted}. Installed: {available}."
        legs = [(source or PIVOT, PIVOT), (PIVOT, target or PIVOT)]
        missing = [leg for leg in legs if leg[0] != leg[1] and leg not in self._folders]
        commands = [f"`tandem models add Helsinki-NLP/opus-mt-{a}-{b}`" for a, b in missing]
        is_code = all(
            code.isalpha() and code.islower() and len(code) in (2, 3) for leg in missing for code in leg
        )
        return f"{message} To add it, run {' and '.join(commands)}." if missing and is_code else message
