"""Connections to SQLite or PostgreSQL, set up so that a commit is durable and a deletion is final."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from translator_core.errors import TandemError

SQLITE_TROUBLE = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
# SQLSTATE classes: connection, transaction rollback, resources (disk), locks, shutdown, system.
POSTGRES_TROUBLE = ("08", "40", "53", "55P03", "57P", "58")


class StoreError(TandemError):
    """The database cannot be opened, upgraded, copied or restored."""


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite", database=str(Path(url.database).expanduser()))
    raise StoreError(
        "TANDEM_DATABASE_URL must look like sqlite:///path/to/file.db or postgresql://user:password@host/name."
    )


def sqlite_file(url: str) -> Path | None:
    """The database's file, or None for PostgreSQL."""
    parsed = parse_url(url)
    return Path(str(parsed.database)) if parsed.drivername == "sqlite" else None


def open_engine(url: str, *, migrating: bool = False) -> Engine:
    """An engine whose errors never quote stored text."""
    file = sqlite_file(url)
    if file:
        return _open_sqlite(file, migrating)
    try:
        return create_engine(parse_url(url), hide_parameters=True, connect_args={"connect_timeout": 5})
    except ImportError:
        raise StoreError(
            "PostgreSQL needs its driver: install Tandem with pip install '.[postgres]'."
        ) from None


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """A transaction that holds SQLite's write lock from the start, so that it cannot lose a race halfway."""
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection


def is_passing_trouble(error: BaseException) -> bool:
    """Whether the same work may succeed later: a lock, a full disk, a lost connection."""
    if not isinstance(error, DBAPIError):
        return False
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in SQLITE_TROUBLE
    state = getattr(error.orig, "sqlstate", None)
    if state is None:
        return isinstance(error, OperationalError)  # The server did not answer at all.
    return state.startswith(POSTGRES_TROUBLE)


def cause_of(error: BaseException) -> str:
    """The driver's first line: later ones may quote a row."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def create_private(file: Path) -> None:
    """SQLite gives its -wal and -shm files the mode of the main file."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():  # Closing a file would drop this process's SQLite locks on it.
            file.touch(mode=0o600)
        if file.is_file() and file.stat().st_mode & 0o077:
            file.chmod(0o600)
    except OSError as error:
        raise StoreError(f"Cannot write {file}: {error.strerror}.") from None


def _open_sqlite(file: Path, migrating: bool) -> Engine:
    create_private(file)
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        hide_parameters=True,
        # Left to the driver, schema changes would escape the transaction.
        connect_args={"isolation_level": None, "timeout": 30 if migrating else 0.25},
    )
    pragmas = ["synchronous=FULL", "secure_delete=ON"]
    if not migrating:  # Rebuilding a table with foreign keys on would delete its children.
        pragmas += ["journal_mode=WAL", "foreign_keys=ON"]

    @event.listens_for(engine, "connect")
    def configure(driver: sqlite3.Connection, _: object) -> None:
        for pragma in pragmas:
            driver.execute(f"PRAGMA {pragma}")

    return engine
