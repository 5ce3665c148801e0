"""The database as the event loop sees it: await a read or a durable write."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from bot.store import erasure
from bot.store.connection import cause_of, is_passing_trouble, open_engine, writing

log = logging.getLogger(__name__)
T = TypeVar("T")

WRITES_PER_COMMIT = 128
LONGEST_PAUSE = 2.0
QUIET_SECONDS = 2.0
REBUILD_CHECK_SECONDS = 60.0


@dataclass
class Write:
    work: Callable[[Session], Any]
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database:
    """Runs functions of a Session off the event loop. Use it with `async with`.

    A locked database, a full disk or a lost connection is waited out, so a function may run more than
    once: it should build its rows itself, and change nothing but the database. The rows it returns
    are detached, with the columns that were loaded.
    """

    def __init__(self, url: str) -> None:
        self.trouble: str | None = None  # Why work is held up, if it is.
        self._engine = open_engine(url)
        self._readers = ThreadPoolExecutor(2, "database-read")
        self._writer = ThreadPoolExecutor(1, "database-write")
        self._waiting: deque[Write] = deque()
        self._arrived = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._tasks = [asyncio.create_task(job()) for job in (self._commit_forever, self._rebuild_when_due)]
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        for write in self._waiting:
            write.done.cancel()
        await asyncio.to_thread(self._close)

    async def read(self, work: Callable[[Session], T]) -> T:
        return await self._patiently(self._readers, lambda: self.read_now(work))

    def read_now(self, work: Callable[[Session], T]) -> T:
        """For a caller that is already off the event loop. It tries once."""
        with self._engine.connect() as connection:
            return _run(work, connection)

    async def write(self, work: Callable[[Session], T]) -> T:
        """Return once the work is on disk. Writes apply in call order, each whole or not at all."""
        write = Write(work, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        self._arrived.set()
        return await write.done

    async def erase_traces(self) -> None:
        """Return once deleted text is gone from SQLite's files too. A running backup delays this."""
        while not await self._tidy(erasure.erase):  # noqa: ASYNC110 (the reader is another process)
            await asyncio.sleep(1)

    async def _commit_forever(self) -> None:
        while True:
            if not self._waiting:
                await self._rest()
            batch = list(self._waiting)[:WRITES_PER_COMMIT]
            await self._commit_patiently(batch)
            for write in batch:
                self._waiting.popleft()
                if write.done.cancelled():
                    continue
                if write.error:
                    write.done.set_exception(write.error)
                else:
                    write.done.set_result(write.result)

    async def _rest(self) -> None:
        """Wait for a write. A quiet moment is used to clear handled updates out of the write-ahead log."""
        self._arrived.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(QUIET_SECONDS):
                await self._arrived.wait()
                return
        await self._tidy(erasure.empty_log)
        await self._arrived.wait()

    async def _commit_patiently(self, batch: list[Write]) -> None:
        try:
            await self._patiently(self._writer, lambda: self._commit(batch))
        except Exception as error:
            if len(batch) == 1:
                batch[0].error = error
                return
            # One of them is at fault, and all were rolled back: give each its own transaction.
            for write in batch:
                await self._commit_patiently([write])

    async def _patiently(self, thread: ThreadPoolExecutor, attempt: Callable[[], T]) -> T:
        pause, held_up = 0.02, False
        try:
            while True:
                try:
                    return await asyncio.get_running_loop().run_in_executor(thread, attempt)
                except DBAPIError as error:
                    if not is_passing_trouble(error):
                        raise
                    if not self.trouble:
                        log.error("Waiting for the database: %s", cause_of(error))
                    self.trouble, held_up = cause_of(error), True
                await self._tidy(erasure.empty_log)  # On a full disk, this may free enough room.
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE)
        finally:
            if held_up and self.trouble:
                self.trouble = None
                log.info("No longer waiting for the database")

    async def _tidy(self, chore: Callable[[Connection], bool]) -> bool:
        """Run one of SQLite's chores between two commits. False if it has to be tried again."""

        def attempt() -> bool:
            with suppress(DBAPIError), self._engine.connect() as connection:
                return chore(connection)
            return False

        return self._engine.name != "sqlite" or await asyncio.wrap_future(self._writer.submit(attempt))

    async def _rebuild_when_due(self) -> None:
        while True:
            await asyncio.sleep(REBUILD_CHECK_SECONDS)
            await self._tidy(erasure.rebuild_if_due)

    def _commit(self, batch: list[Write]) -> None:
        with writing(self._engine) as connection:
            for write in batch:
                write.result = _run(write.work, connection)

    def _close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._writer.shutdown()
        self._engine.dispose()


def _run(work: Callable[[Session], T], connection: Connection) -> T:
    with Session(connection, expire_on_commit=False) as session:
        result = work(session)
        session.flush()
        return result
