import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, inspect, select

from bot.store.connection import StoreError, open_engine, sqlite_file, writing
from bot.store.migrate import MIGRATIONS, migrate, revisions, stored_revision, upgrade
from bot.store.tables import Base

SAMPLES = {int: 1, float: 1.0, bool: True, str: "kept", bytes: b"kept"}
REBUILD = """
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("translations", recreate=recreate) as table:
        table.add_column(sa.Column("mood", sa.Text))
"""


@pytest.fixture
def engine(database_url):
    engine = open_engine(database_url, migrating=True)
    yield engine
    engine.dispose()


@pytest.fixture
def next_release(tmp_path):
    """Tandem's migrations, and one more with the given body."""

    def build(body):
        scripts = shutil.copytree(MIGRATIONS, tmp_path / "next", dirs_exist_ok=True)
        head = "import sqlalchemy as sa\nfrom alembic import op\n"
        head += f'revision, down_revision = "9000", "{revisions()[-1]}"'
        (scripts / "versions" / "9000_next.py").write_text(f"{head}\ndef upgrade():\n{body}")
        return scripts

    return build


def tables(connection):
    (found := MetaData()).reflect(connection)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def populate(engine, revision):
    """One row in every table. All ids are 1, so every foreign key holds."""
    with writing(engine) as connection:
        upgrade(connection, revision)
        for table in tables(connection):
            row = {
                c.name: [] if "JSON" in str(c.type) else SAMPLES[c.type.python_type] for c in table.columns
            }
            connection.execute(table.insert().values(row))
    return contents(engine)


def contents(engine):
    with engine.connect() as connection:
        return {
            (table.name, name): value
            for table in tables(connection)
            for row in connection.execute(select(table)).mappings()
            for name, value in row.items()
        }


def test_file_names_give_the_order_that_alembic_follows():
    scripts = ScriptDirectory(str(MIGRATIONS)).walk_revisions()
    assert [script.revision for script in scripts][::-1] == revisions()


def test_the_migrations_build_what_the_models_describe(database_url, engine):
    migrate(database_url)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


@pytest.mark.parametrize("revision", revisions())
def test_rows_of_every_past_schema_outlive_an_upgrade(
    database_url, engine, next_release, revision, tandem_home
):
    before = populate(engine, revision)
    scripts = next_release(REBUILD)
    migrate(database_url, scripts)
    assert stored_revision(database_url, scripts) == "9000"
    assert contents(engine).items() > before.items()
    assert not list(tandem_home.glob("*upgrade*"))


def test_a_failed_upgrade_changes_nothing(database_url, engine, next_release):
    before = populate(engine, revisions()[-1])
    with pytest.raises(StoreError, match="undone"):
        migrate(database_url, next_release(REBUILD + '    op.execute("SELECT * FROM nowhere")'))
    assert (contents(engine), stored_revision(database_url)) == (before, revisions()[-1])
    assert "mood" not in [column["name"] for column in inspect(engine).get_columns("translations")]


def test_an_upgrade_that_orphans_rows_is_undone_and_its_backup_kept(sqlite_url, next_release, tandem_home):
    before = populate(engine := open_engine(sqlite_url), revisions()[-1])
    with pytest.raises(StoreError, match="without their parent"):
        migrate(sqlite_url, next_release('    op.execute("DELETE FROM translations")'))
    copy = tandem_home / "tandem.db.before-upgrade"
    assert contents(engine) == before == contents(open_engine(f"sqlite:///{copy}", migrating=True))
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    migrate(sqlite_url)
    assert not copy.exists()


def test_a_newer_schema_is_refused_untouched(database_url, next_release):
    migrate(database_url, next_release(REBUILD))
    file = sqlite_file(database_url)
    before = file and file.read_bytes()
    with pytest.raises(StoreError, match="newer Tandem"):
        migrate(database_url)
    assert before == (file and file.read_bytes())


def test_a_file_that_is_no_database_is_named_and_left(sqlite_url, tandem_home):
    tandem_home.mkdir()
    (tandem_home / "tandem.db").write_text("shopping list\n" * 100)
    with pytest.raises(StoreError, match=r"tandem\.db.*not a database"):
        migrate(sqlite_url)
    assert (tandem_home / "tandem.db").read_text() == "shopping list\n" * 100


def test_an_ordinary_start_needs_no_write_lock(sqlite_url):
    populate(open_engine(sqlite_url), revisions()[-1])
    with closing(sqlite3.connect(sqlite_file(sqlite_url))) as other:
        other.execute("BEGIN IMMEDIATE")
        migrate(sqlite_url)
    assert stored_revision(sqlite_url) == revisions()[-1]
