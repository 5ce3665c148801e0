import asyncio
import random
import sqlite3
import stat
from contextlib import closing

import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import IntegrityError

from bot.store import database, erasure
from bot.store.connection import StoreError, sqlite_file
from bot.store.database import Database


def sql(statement, **values):
    def run(session):
        result = session.execute(text(statement), values)
        return result.scalars().all() if result.returns_rows else None

    return run


def note(number, words="hello"):
    return sql("INSERT INTO notes VALUES (:number, :words)", number=number, words=words)


CREATE = sql("CREATE TABLE notes (id INTEGER PRIMARY KEY, words TEXT)")
NUMBERS = sql("SELECT id FROM notes ORDER BY id")


@pytest.fixture
async def db(database_url):
    async with Database(database_url) as opened:
        await opened.write(CREATE)
        yield opened


@pytest.fixture
async def sqlite(sqlite_url):
    async with Database(sqlite_url) as opened:
        await opened.write(CREATE)
        yield opened


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def stored_bytes(folder):
    return b"".join(file.read_bytes() for file in folder.glob("tandem.db*") if "shm" not in file.name)


async def test_writes_that_wait_together_share_a_commit(db):
    commits = []
    engine = await db.read(lambda session: session.connection().engine)
    event.listen(engine, "commit", commits.append)
    await asyncio.gather(*(db.write(note(number)) for number in range(50)))
    assert len(commits) == 1
    assert await db.read(NUMBERS) == list(range(50))


async def test_a_failing_write_is_undone_alone_and_quotes_no_text(db):
    def half_done(session):
        note(3)(session)
        raise LookupError

    works = [note(1), note(1, "private words"), half_done, note(2)]
    first, clash, half, last = await asyncio.gather(*map(db.write, works), return_exceptions=True)
    assert (first, type(clash), type(half), last) == (None, IntegrityError, LookupError, None)
    assert "private words" not in str(clash)
    assert await db.read(NUMBERS) == [1, 2]


async def test_a_cancelled_caller_stops_nobody(db):
    impatient = asyncio.create_task(db.write(note(1)))
    await asyncio.sleep(0)
    impatient.cancel()
    await db.write(note(2))
    assert await db.read(NUMBERS) == [1, 2]


async def test_a_locked_database_is_waited_out_while_reads_go_on(sqlite, sqlite_url):
    with closing(sqlite3.connect(sqlite_file(sqlite_url))) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(sqlite.write(note(1)))
        await until(lambda: sqlite.trouble)
        assert "locked" in sqlite.trouble and await sqlite.read(NUMBERS) == []
    await writing
    assert (sqlite.trouble, await sqlite.read(NUMBERS)) == (None, [1])


async def test_a_full_disk_is_waited_out(sqlite):
    pages = 1

    def large_note(session):
        session.execute(text(f"PRAGMA max_page_count={pages}"))
        note(1, "x" * 100_000)(session)

    writing = asyncio.gather(sqlite.write(note(0)), sqlite.write(large_note))
    await until(lambda: sqlite.trouble)
    assert "full" in sqlite.trouble
    pages = 1000
    await writing
    assert await sqlite.read(NUMBERS) == [0, 1]


async def test_a_lost_postgres_connection_is_made_again(postgres_url):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    async with Database(postgres_url) as db, Database(postgres_url) as admin:
        await db.write(CREATE)
        assert await admin.read(sql(f"SELECT pg_terminate_backend(pid, 5000) {others}"))
        await db.write(note(1))
        assert await db.read(NUMBERS) == [1]


async def test_sqlite_is_durable_and_private(sqlite, tandem_home):
    for pragma, value in {"journal_mode": "wal", "synchronous": 2, "foreign_keys": 1}.items():
        assert await sqlite.write(sql(f"PRAGMA {pragma}")) == [value]
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tandem_home.iterdir()}
    assert modes == {"tandem.db": 0o600, "tandem.db-wal": 0o600, "tandem.db-shm": 0o600}


async def test_erased_text_leaves_the_files(sqlite, tandem_home):
    chance = random.Random(0)
    owners = {number: chance.randrange(20) for number in chance.sample(range(10_000), 3000)}
    texts = {number: f"<secret {owner}>" * chance.randint(1, 20) for number, owner in owners.items()}
    await asyncio.gather(*(sqlite.write(note(number, words)) for number, words in texts.items()))
    for owner in range(20):
        secret = f"<secret {owner}>"
        assert secret.encode() in stored_bytes(tandem_home)
        await sqlite.write(sql("DELETE FROM notes WHERE words LIKE :words", words=secret + "%"))
        await sqlite.erase_traces()
        assert stored_bytes(tandem_home).count(secret.encode()) == 0


async def test_a_large_file_is_rebuilt_later_even_after_a_restart(sqlite_url, tandem_home, monkeypatch):
    monkeypatch.setattr(erasure, "REBUILT_AT_ONCE_MEGABYTES", 1)
    monkeypatch.setattr(database, "REBUILD_CHECK_SECONDS", 0.01)
    async with Database(sqlite_url) as db:
        for work in (CREATE, note(1, "secret" * 500_000), sql("DELETE FROM notes")):
            await db.write(work)
        await db.erase_traces()
        assert len(stored_bytes(tandem_home)) > 2**20 and b"secret" not in stored_bytes(tandem_home)
    monkeypatch.setattr(erasure, "SECONDS_PER_MEGABYTE", 0)
    async with Database(sqlite_url):
        await until(lambda: len(stored_bytes(tandem_home)) < 2**20)


async def test_the_log_is_emptied_unasked_once_things_are_quiet(sqlite, tandem_home):
    await sqlite.write(note(1, "passing words"))
    await sqlite.write(sql("DELETE FROM notes"))
    assert b"passing words" in stored_bytes(tandem_home)
    await until(lambda: b"passing words" not in stored_bytes(tandem_home))


@pytest.mark.parametrize("url", ["tandem.db", "mysql://user:hunter2@127.0.0.1/x", "sqlite://"])
def test_an_unusable_url_is_named_but_not_quoted(url):
    with pytest.raises(StoreError, match="TANDEM_DATABASE_URL must look like") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)
