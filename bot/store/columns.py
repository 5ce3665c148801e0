"""Column types and row ids that behave alike on SQLite and PostgreSQL."""

import threading
import time
from typing import Annotated

import msgspec
from sqlalchemy import BigInteger, Dialect, Integer, Text, TypeDecorator
from sqlalchemy.orm import mapped_column

from bot.styled import Styled

# In SQLite only a key declared INTEGER is the row's own id, which saves an index.
Key = Annotated[
    int, mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False)
]

_id_lock = threading.Lock()
_last_id = 0


def new_id() -> int:
    """The time in microseconds, made unique.

    Such an id is known before its row is written, sorts by age, and is never given out again, so an old
    button cannot come to point at a new row. It also fits a JavaScript number.
    """
    global _last_id
    with _id_lock:
        _last_id = max(_last_id + 1, time.time_ns() // 1000)
        return _last_id


def now() -> int:
    """Times are stored as Unix seconds, like Telegram's."""
    return int(time.time())


class StyledText(TypeDecorator[Styled]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Styled | None, dialect: Dialect) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Styled | None:
        return None if value is None else msgspec.json.decode(value, type=Styled)
