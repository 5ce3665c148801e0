"""Brings a database to the current schema: all the way, or not at all."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect
from sqlalchemy.exc import DBAPIError

from bot.store.backup import back_up, verify
from bot.store.connection import StoreError, cause_of, open_engine, sqlite_file, writing

log = logging.getLogger(__name__)

# The wheel carries the repository's top-level folder inside this package.
_PACKAGED = Path(__file__).with_name("migrations")
MIGRATIONS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "migrations"


def revisions(scripts: Path = MIGRATIONS) -> list[str]:
    """Oldest first. Read from the file names, so that an ordinary start does not import Alembic."""
    return sorted(file.name.partition("_")[0] for file in scripts.glob("versions/[0-9]*.py"))


def stored_revision(url: str, scripts: Path = MIGRATIONS) -> str | None:
    """The database's revision, or None if it is new. One from a later release is refused."""
    with _engine(url, "Cannot open the database") as engine, engine.connect() as connection:
        if not inspect(connection).has_table("alembic_version"):
            return None
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision:
        refuse_newer(revision, scripts)
    return revision


def refuse_newer(revision: str, scripts: Path = MIGRATIONS) -> None:
    if revision not in revisions(scripts):
        raise StoreError(
            f"The database was written by a newer Tandem (schema {revision}) and is left untouched: "
            "upgrade Tandem, or restore an older backup."
        )


def migrate(url: str, scripts: Path = MIGRATIONS) -> None:
    stored, latest = stored_revision(url, scripts), revisions(scripts)[-1]
    file = sqlite_file(url)
    if stored != latest:
        if file and stored:
            back_up(file, _safety_copy(file))
        log.info("Bringing the database to schema %s", latest)
        with _engine(url, "The database upgrade was undone") as engine, writing(engine) as connection:
            upgrade(connection, latest, scripts)
    # Also reached after a kill just past the commit: a forgotten copy would outlive /forget.
    if file and _safety_copy(file).exists():
        verify(file)
        _safety_copy(file).unlink()


def upgrade(connection: Connection, revision: str, scripts: Path = MIGRATIONS) -> None:
    """Run the scripts up to `revision` inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, revision)
    if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StoreError("The database upgrade was undone: it would have left rows without their parent.")


def _safety_copy(file: Path) -> Path:
    return file.with_name(f"{file.name}.before-upgrade")


@contextmanager
def _engine(url: str, failure: str) -> Iterator[Engine]:
    engine = open_engine(url, migrating=True)
    try:
        yield engine
    except DBAPIError as error:
        raise StoreError(f"{failure} ({sqlite_file(url) or 'PostgreSQL'}): {cause_of(error)}.") from None
    finally:
        engine.dispose()
