"""The bot inside the test's own process, talking to the fake Telegram over HTTP."""

import asyncio
from contextlib import suppress

import pytest
from sqlalchemy import func, select


class RunningBot:
    def __init__(self, telegram):
        self.telegram = telegram
        self.task = None

    async def start(self, **settings):
        from bot.settings import Settings
        from bot.store.connection import open_engine
        from bot.store.migrate import migrate
        from bot.telegram.app import serve

        self.settings = Settings(**{"rate_limits": False, **settings})
        migrate(self.settings.database_url)
        self.engine = open_engine(self.settings.database_url)
        self._stop = asyncio.Event()
        self.task = asyncio.create_task(serve(self.settings, self._stop))

    async def stop(self):
        self._stop.set()
        await self.task
        self.engine.dispose()

    async def restart(self, **settings):
        await self.stop()
        await self.start(**settings)

    async def idle(self):
        """Wait until everything sent so far has been handled and answered: what has not happened will not."""
        from bot.store.tables import InboxRow, OutboxRow

        updates = select(func.count()).where(InboxRow.payload.is_not(None)).scalar_subquery()
        letters = select(func.count(OutboxRow.id)).scalar_subquery()
        await self.telegram.confirmed()
        await self.telegram.until(lambda: self.query(select(updates + letters)) == [0], "empty queues")

    def query(self, statement):
        from sqlalchemy.orm import Session

        with Session(self.engine) as session:
            return session.scalars(statement).all()

    def rows(self, table):
        return self.query(select(table))

    def files_hold(self, text):
        for file in self.settings.home.rglob("*"):
            # The journal's index holds no text, and closing it would drop this process's locks.
            if file.is_file() and not file.name.endswith("-shm"):
                with suppress(FileNotFoundError):
                    if text.encode() in file.read_bytes():
                        return True
        return False


@pytest.fixture
async def bot(telegram):
    running = RunningBot(telegram)
    await running.start()
    yield running
    await running.stop()


@pytest.fixture
def alice(telegram, bot):
    return telegram.user("Alice")


@pytest.fixture
def bruno(telegram, bot):
    return telegram.user("Bruno", language="fr")


@pytest.fixture
def group(telegram, alice, bruno):
    """Alice is its admin, and the bot sees every message."""
    return telegram.group(admins=[alice], members=[bruno], privacy=False)


@pytest.fixture
async def auto_group(group, alice):
    await alice.ask("/auto on", chat=group)
    return group
