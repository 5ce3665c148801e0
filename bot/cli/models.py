"""`tandem models`"""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from translator_core.errors import ModelError, TandemError

app = typer.Typer(help="Add languages, and manage model versions.", no_args_is_help=True)
CONVERSION_STEPS = 3


@app.command("list")
def list_models() -> None:
    """Show every model, its languages, and whether it is in use."""
    from translator_core import catalogue
    from translator_core.runtime.folder import bundled_names

    chosen = catalogue.selection()
    names = dict.fromkeys([*chosen.serving, *bundled_names(), *catalogue.installed_names()])
    served: set[tuple[str, str]] = set()
    for name in names:
        try:
            folder = catalogue.open_model(name)
        except ModelError as error:
            print(f"{'broken':8}{name}: {error}")
            continue
        serves = set(folder.config.directions) - served if name in chosen.serving else set()
        served |= serves
        state = "active" if name == chosen.active else "serving" if serves else ""
        print(f"{state:8}{folder.version:34} {_directions(folder.config.directions)}")


@app.command()
def add(
    model: Annotated[str, typer.Argument(help="A hub name, or a model's folder.")],
    name: Annotated[str | None, typer.Option(help="Default: the last part of MODEL.")] = None,
    source: Annotated[str | None, typer.Option("--from", help="For a model that names no pair.")] = None,
    to: Annotated[str | None, typer.Option(help="Goes with --from.")] = None,
) -> None:
    """Install a Marian, T5 or Tandem model. It serves the pairs of languages that no model in use has."""
    from translator_core import catalogue
    from translator_core.runtime.folder import CONFIG, VOCABULARY, WEIGHTS

    if bool(source) != bool(to):
        raise TandemError("Give both --from and --to, or neither.")
    name = name or Path(model).resolve().name
    taken = {pair for folder in catalogue.serving() for pair in folder.config.directions}
    with catalogue.installing(name) as draft:
        if (Path(model) / CONFIG).exists():
            for file in (CONFIG, VOCABULARY, WEIGHTS):
                shutil.copyfile(Path(model) / file, draft / file)
        else:
            _convert(model, draft, (source, to) if source and to else None)
    catalogue.add(name)
    if new := [pair for pair in catalogue.open_model(name).config.directions if pair not in taken]:
        print(f"Added {name}. It now serves {_directions(new)}.")
    else:
        print(f"Added {name}. Other models serve its languages; to prefer it: tandem models use {name}")


@app.command()
def use(name: str) -> None:
    """Make a model the active one. A running bot switches by itself."""
    from translator_core import catalogue

    catalogue.use(name)
    print(f"{name} is active.")


@app.command()
def rollback() -> None:
    """Return to the model that was active before."""
    from translator_core import catalogue

    print(f"{catalogue.rollback()} is active.")


@app.command()
def remove(name: str) -> None:
    """Delete an installed model."""
    from translator_core import catalogue

    catalogue.remove(name)
    print(f"Removed {name}.")


def _convert(model: str, out: Path, pair: tuple[str, str] | None) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Loading the converter", total=CONVERSION_STEPS + 1)
        from translator_core.hub.convert import convert

        convert(model, out, pair, lambda step: progress.update(task, description=step, advance=1))


def _directions(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{source}→{target}" for source, target in pairs)
