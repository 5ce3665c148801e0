import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.store.backup import verify
from bot.store.migrate import migrate, revisions
from translator_core.errors import TandemError


def db(*arguments):
    return CliRunner().invoke(app, ["db", *map(str, arguments)], catch_exceptions=False).output.strip()


@pytest.fixture
def database(sqlite_url, tandem_home):
    migrate(sqlite_url)
    return tandem_home / "tandem.db"


def test_a_backup_goes_to_the_data_folder_or_a_given_one(database, tmp_path):
    for folder, arguments in {database.parent / "backups": [], tmp_path / "new": [tmp_path / "new"]}.items():
        copy = Path(db("backup", *arguments))
        assert list(folder.iterdir()) == [copy] and verify(copy) == revisions()[-1]


def test_a_backup_overwrites_nothing(database):
    with pytest.raises(TandemError, match="already exists"):
        db("backup", database)


def test_there_is_no_backup_of_nothing(tandem_home):
    with pytest.raises(TandemError, match="no database"):
        db("backup")
    assert not tandem_home.exists()


def test_restoring_keeps_the_database_it_replaces(database):
    copy, before = db("backup"), database.read_bytes()
    report = db("restore", copy)
    (aside,) = database.parent.glob("*replaced*")
    assert aside.read_bytes() == before and str(aside) in report


@pytest.mark.parametrize("kind", ["empty", "text", "truncated", "newer"])
def test_only_a_usable_backup_is_restored(database, kind):
    copy, before = Path(db("backup")), database.read_bytes()
    if kind == "newer":
        with closing(sqlite3.connect(copy)) as connection, connection:
            connection.execute("UPDATE alembic_version SET version_num = '9000'")
    else:
        copy.write_bytes({"empty": b"", "text": b"notes" * 99, "truncated": before[:20_000]}[kind])
    with pytest.raises(TandemError, match="newer Tandem" if kind == "newer" else "damaged or is not"):
        db("restore", copy)
    assert database.read_bytes() == before


def test_postgres_is_sent_to_its_own_tools(monkeypatch):
    monkeypatch.setenv("TANDEM_DATABASE_URL", "postgres://127.0.0.1/unused")
    with pytest.raises(TandemError, match="pg_dump"):
        db("backup")
