"""Erases what has had its time."""

import asyncio
from collections.abc import Callable
from typing import NoReturn

from sqlalchemy.orm import Session

from bot.store import queues, records
from bot.store.columns import now
from bot.store.database import Database

DAY = 24 * 3600
UPDATE_IDS_KEPT = 2 * DAY  # Telegram repeats an update for a day at most.
ROWS_AT_ONCE = 200  # so that no reply waits long behind a sweep
INTERVAL = 3600


async def keep_house(database: Database, retention_days: int | None) -> NoReturn:
    while True:
        await _sweep(database, queues.forget_updates, now() - UPDATE_IDS_KEPT)
        if retention_days and await _sweep(database, records.remove_older, now() - retention_days * DAY):
            await database.erase_traces()
        await asyncio.sleep(INTERVAL)


async def _sweep(database: Database, remove: Callable[[Session, int, int], int], before: int) -> int:
    total = 0
    while removed := await database.write(lambda session: remove(session, before, ROWS_AT_ONCE)):
        total += removed
    return total
