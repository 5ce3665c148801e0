"""Copies of the SQLite database, taken while it is in use, and the way back from one."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.store.connection import StoreError, create_private


def back_up(database: Path, copy: Path) -> None:
    """Write one consistent, checked file that only its owner can read, or nothing at all."""
    if not database.is_file():
        raise StoreError(f"There is no database at {database}.")
    try:
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=copy.parent, prefix=f".{copy.name}.") as folder:
            draft = Path(folder) / copy.name
            create_private(draft)
            _copy(database, draft)
            with closing(sqlite3.connect(draft)) as connection:
                connection.execute("PRAGMA journal_mode=DELETE")  # Opens anywhere, with no side files.
            verify(draft)
            draft.replace(copy)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot back up {database} to {copy}: {_reason(error)}.") from None


def restore(copy: Path, database: Path) -> None:
    """Replace the database with a backup. Nothing else may be using it."""
    verify(copy)
    create_private(database)
    try:
        _copy(copy, database)
    except sqlite3.Error as error:
        raise StoreError(f"Cannot restore {database}: {error}.") from None


def verify(file: Path) -> None:
    try:
        with closing(sqlite3.connect(file)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise StoreError(f"{file} is damaged or is not a database: {' '.join(verdict.split())}.")


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def _reason(error: Exception) -> str:
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
