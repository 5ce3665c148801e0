"""The models that are installed in the data folder, and which of them are in use."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

import msgspec

from translator_core.errors import ModelError
from translator_core.home import home
from translator_core.hub import folder as hub
from translator_core.runtime import cache
from translator_core.runtime.folder import ModelFolder, bundled_names, read_versioned

DEFAULT = "word"
FORMAT = 1

Folder = ModelFolder | hub.HubFolder


class Selection(msgspec.Struct, frozen=True):
    """A pair of languages is served by the first model that has it: `used`, the default, then `added`."""

    format: int = FORMAT
    used: tuple[str, ...] = ()  # the latest first, so that a rollback drops one
    added: tuple[str, ...] = ()

    @property
    def active(self) -> str:
        return self.serving[0]

    @property
    def serving(self) -> tuple[str, ...]:
        return (*self.used, DEFAULT, *self.added)


def selection() -> Selection:
    """Cheap enough to call for each message: a running bot switches models when this changes."""
    try:
        return read_versioned(_selection_file(), Selection, FORMAT)
    except FileNotFoundError:
        return Selection()
    except msgspec.MsgspecError as error:
        raise ModelError(f"{_selection_file()} is damaged ({error}): delete it, and choose again.") from error


def installed_names() -> list[str]:
    return sorted(path.name for path in _shelf().glob("[!.]*/") if path.is_dir())


def open_model(model: str | Path | None = None) -> Folder:
    """A bundled or installed model by name, a folder, or by default the active model."""
    model = selection().active if model is None else model
    path = _shelf() / model if model in installed_names() else Path(model).expanduser()
    if model in bundled_names():
        return ModelFolder.open(model)
    if not path.is_dir():
        names = ", ".join(bundled_names() + installed_names())
        raise ModelError(f"No model '{model}': give a model folder or one of {names}.")
    return hub.HubFolder.open(path) if (path / hub.CONFIG).exists() else ModelFolder.open(path)


def serving(model: str | Path | None = None) -> list[Folder]:
    """`model` or the active one, then the installed models that may serve the pairs it lacks."""
    names: Sequence[str | Path] = selection().serving
    if model is not None:
        names = [model, *(name for name in names if name not in bundled_names())]
    return [open_model(name) for name in dict.fromkeys(names)]


@contextmanager
def installing(name: str) -> Iterator[Path]:
    """An empty folder to fill. It becomes the installed model `name` only if the block succeeds."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ModelError(f"'{name}' cannot name a model: use letters, digits, dots and dashes.")
    if name in bundled_names() + installed_names():
        raise ModelError(f"There is already a model '{name}': remove it, or give another --name.")
    from filelock import FileLock

    _make_shelf()
    with FileLock(home() / "models.lock"):
        _clear_drafts()  # of a run that was killed
        try:
            (draft := _drafts() / name).mkdir(parents=True)
            yield draft
            if isinstance(folder := open_model(draft), ModelFolder):
                cache.compiled(folder)  # now, rather than while a chat waits
            draft.rename(_shelf() / name)
        finally:
            _clear_drafts()


def add(name: str) -> None:
    """Lets an installed model serve the pairs that no model in use has."""
    chosen = selection()
    _save(Selection(used=chosen.used, added=(name, *chosen.added)))


def use(name: str) -> None:
    """Makes a model the active one."""
    if name not in bundled_names() + installed_names():
        raise ModelError(f"No model '{name}' is installed: see `tandem models list` and `tandem models add`.")
    open_model(name)
    if name != (chosen := selection()).active:
        _save(Selection(used=(name, *chosen.used), added=chosen.added))


def rollback() -> str:
    """Returns to the model that was active before, and gives its name."""
    if not (chosen := selection()).used:
        raise ModelError(f"Nothing to roll back: '{DEFAULT}' is active, and no model was before it.")
    _save(chosen := Selection(used=chosen.used[1:], added=chosen.added))
    return chosen.active


def remove(name: str) -> None:
    chosen = selection()
    if name not in installed_names():
        raise ModelError(f"'{name}' is not an installed model, so it cannot be removed.")
    if name == chosen.active:
        raise ModelError(f"'{name}' is active: first roll back, or use another model.")
    used, added = (tuple(other for other in names if other != name) for names in (chosen.used, chosen.added))
    # Without it, one model may follow itself, and a rollback would change nothing.
    _save(Selection(used=tuple(other for other, _ in groupby(used)), added=added))
    _delete(_shelf() / name)


def _delete(path: Path) -> None:
    """With its compiled graphs: a fine-tuned model may have memorised people's text."""
    with suppress(ModelError):  # a damaged model must be removable too
        cache.discard(ModelFolder.open(path))
    shutil.rmtree(path)


def _drafts() -> Path:
    return _shelf() / ".drafts"


def _clear_drafts() -> None:
    for draft in list(_drafts().glob("*")):
        _delete(draft)
    shutil.rmtree(_drafts(), ignore_errors=True)


def _shelf() -> Path:
    return home() / "models"


def _make_shelf() -> None:
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    _shelf().mkdir(exist_ok=True)


def _selection_file() -> Path:
    return _shelf() / "selection.json"


def _save(chosen: Selection) -> None:
    _make_shelf()
    draft = _selection_file().with_suffix(".new")
    with draft.open("wb") as file:
        file.write(msgspec.json.encode(chosen))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(_selection_file())
