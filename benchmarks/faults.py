"""Error rates of bare models, greedy and without the text pipeline, on each kind of fault.

python benchmarks/faults.py data/checks.tsv word path/to/other-model [--show]
"""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from translator_core.engine import Sentence
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.network_engine import NetworkEngine
from translator_core.runtime.vocabulary import PLACEHOLDERS

OTHER = {"en": "fr", "fr": "en"}


@dataclass(frozen=True)
class Check:
    """A row of the checks file; data/README.md explains the columns."""

    kind: str
    language: str
    text: str
    kept: str
    required: str
    forbidden: str

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.text.format(*PLACEHOLDERS), self.language, OTHER[self.language])

    def passes(self, output: str) -> bool:
        return (
            all(output.count(mark) == self.sentence.text.count(mark) for mark in PLACEHOLDERS)
            and all(re.search(rf"(?<!\w){re.escape(span)}(?!\w)", output) for span in _parts(self.kept))
            and all(re.search(pattern, output, re.IGNORECASE) for pattern in _parts(self.required))
            and not any(re.search(pattern, output, re.IGNORECASE) for pattern in _parts(self.forbidden))
        )


def _parts(cell: str) -> list[str]:
    return cell.split(" & ") if cell else []


def read_checks(path: Path) -> list[Check]:
    with path.open(encoding="utf-8", newline="") as file:
        return [Check(**row) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def failures(model: str, checks: list[Check]) -> list[tuple[Check, str]]:
    found = NetworkEngine(ModelFolder.open(model)).translate([check.sentence for check in checks], beam=1)
    outputs = zip(checks, (best.text for best, *_ in found), strict=True)
    return [(check, output) for check, output in outputs if not check.passes(output)]


def main(
    checks_file: Path,
    models: list[str],
    show: Annotated[bool, typer.Option(help="Print the last model's wrong translations.")] = False,
) -> None:
    checks = read_checks(checks_file)
    failed = [failures(model, checks) for model in models]
    if show:
        slots = {ord(mark): f"{{{number}}}" for number, mark in enumerate(PLACEHOLDERS)}
        for check, output in failed[-1]:
            print(f"{check.kind}: {check.text} -> {output.translate(slots)}")
    errors = [Counter(check.kind for check, _ in each) for each in failed]
    table = Table("Kind", "Sentences", *(Path(model).name for model in models))
    for kind, size in Counter(check.kind for check in checks).items():
        table.add_row(kind, str(size), *(f"{wrong[kind]} ({wrong[kind] / size:.0%})" for wrong in errors))
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
