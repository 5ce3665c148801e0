"""Copies of the SQLite database, taken while it is in use, and the way back from one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.store.connection import StoreError, create_private


def back_up(database: Path, copy: Path) -> None:
    with _draft_of(database, beside=copy) as draft:
        draft.replace(copy)


def restore(copy: Path, database: Path, aside: Path) -> None:
    """Put a backup in place. The database, which may be damaged but not in use, moves to `aside`."""
    with _draft_of(copy, beside=database) as draft:
        for suffix in ("", "-wal", "-shm", "-journal"):
            if (part := Path(f"{database}{suffix}")).exists():
                part.rename(f"{aside}{suffix}")
        draft.replace(database)


def verify(file: Path) -> str:
    """The schema revision of a sound Tandem database."""
    try:
        with closing(_open(file)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict == "ok":
                return connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
    except sqlite3.Error as error:
        verdict = str(error)
    raise StoreError(f"{file} is damaged or is not a Tandem database: {' '.join(verdict.split())}.")


@contextmanager
def _draft_of(source: Path, beside: Path) -> Iterator[Path]:
    """A consistent, checked copy that only its owner can read. Removed unless moved into place."""
    draft = beside.with_name(f"{beside.name}.partial")
    try:
        with closing(_open(source)) as old:
            draft.unlink(missing_ok=True)
            create_private(draft)
            with closing(sqlite3.connect(draft)) as new:
                old.backup(new)
                new.execute("PRAGMA journal_mode=DELETE")  # One file, which opens even on a read-only disk.
        verify(draft)
        yield draft
    except sqlite3.Error as error:
        raise StoreError(f"Cannot copy {source} to {beside}: {error}.") from None
    finally:
        draft.unlink(missing_ok=True)


def _open(file: Path) -> sqlite3.Connection:
    if not file.is_file():
        raise StoreError(f"There is no database at {file}.")
    return sqlite3.connect(file, timeout=30)
