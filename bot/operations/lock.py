"""One bot for one database: two would answer every message twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from bot.store.connection import StoreError, cause_of, create_private, open_engine, sqlite_file
from translator_core.errors import TandemError

ADVISORY_KEY = int.from_bytes(b"tandem")


class AlreadyRunningError(TandemError):
    def __init__(self, database: object) -> None:
        super().__init__(f"Another Tandem bot is already running on {database}: stop it first.")


@contextmanager
def single_instance(database_url: str) -> Iterator[None]:
    """The system or the server drops the lock with the process, so a kill leaves nothing to clean up."""
    file = sqlite_file(database_url)
    with _file_lock(file.resolve()) if file else _advisory_lock(database_url):
        yield


@contextmanager
def _file_lock(database: Path) -> Iterator[None]:
    path = database.with_name(f"{database.name}.lock")
    create_private(path)
    try:
        held = FileLock(path, mode=0o600).acquire(blocking=False)
    except Timeout:
        raise AlreadyRunningError(database) from None
    with held:
        yield


@contextmanager
def _advisory_lock(url: str) -> Iterator[None]:
    try:
        connection = open_engine(url).connect().execution_options(isolation_level="AUTOCOMMIT")
    except DBAPIError as error:
        raise StoreError(f"Cannot open the database (PostgreSQL): {cause_of(error)}.") from None
    try:
        if not connection.scalar(select(func.pg_try_advisory_lock(ADVISORY_KEY))):
            raise AlreadyRunningError("this PostgreSQL database")
        yield
    finally:
        connection.invalidate()  # Ends the session, which a pooled connection would keep.
        connection.close()
