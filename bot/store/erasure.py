"""Removes deleted text from SQLite's files.

`secure_delete` zeroes a deleted row, but the write-ahead log keeps older pages until it is emptied, and a
row that SQLite once moved between pages can leave a stray copy, which only rebuilding the file removes.
A rebuild holds up writes, so a large file waits in proportion to its size.
"""

import time
from typing import Any

from sqlalchemy import Connection

REBUILT_AT_ONCE_MEGABYTES = 8
SECONDS_PER_MEGABYTE = 60


def empty_log(connection: Connection) -> bool:
    """False if a reader is in the way."""
    return not _pragma(connection, "wal_checkpoint(TRUNCATE)")


def erase(connection: Connection) -> bool:
    if not _pragma(connection, "user_version"):
        _owe_rebuild(connection)
    return empty_log(connection) and rebuild_if_due(connection)


def rebuild_if_due(connection: Connection) -> bool:
    since = 60 * _pragma(connection, "user_version")
    megabytes = _pragma(connection, "page_count") * _pragma(connection, "page_size") / 2**20
    early = megabytes > REBUILT_AT_ONCE_MEGABYTES and time.time() < since + megabytes * SECONDS_PER_MEGABYTE
    if not since or early:
        return True
    _owe_rebuild(connection)  # Should this one fail for lack of room, the next waits its full time.
    connection.exec_driver_sql("VACUUM")
    connection.exec_driver_sql("PRAGMA user_version=0")
    return empty_log(connection)


def _owe_rebuild(connection: Connection) -> None:
    """Note the minute in the header's spare integer, where it survives a kill."""
    connection.exec_driver_sql(f"PRAGMA user_version={int(time.time() // 60)}")


def _pragma(connection: Connection, name: str) -> Any:
    return connection.exec_driver_sql(f"PRAGMA {name}").scalar()
