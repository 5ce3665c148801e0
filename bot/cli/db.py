"""`tandem db`: back up and restore the database."""

import time
from pathlib import Path
from typing import Annotated

import typer

from translator_core.errors import TandemError

db = typer.Typer(help="Back up and restore the database.", no_args_is_help=True)


@db.command()
def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. Default: TANDEM_HOME/backups.")
    ] = None,
) -> None:
    """Copy the database to one checked file. The bot can keep running."""
    from bot.store.backup import back_up
    from translator_core.home import home

    to = to or home() / "backups"
    if to.is_dir() or not (to.suffix or to.exists()):
        to /= f"tandem-{_timestamp()}.db"
    if to.exists():
        raise TandemError(f"{to} already exists: choose another name, or give a folder.")
    back_up(_database()[1], to)
    print(to)


@db.command()
def restore(file: Annotated[Path, typer.Argument(help="A file made by `tandem db backup`.")]) -> None:
    """Go back to a backup. Stop the bot first."""
    from bot.operations.lock import single_instance
    from bot.store import backup
    from bot.store.migrate import refuse_newer

    url, database = _database()
    aside = database.with_name(f"{database.name}.replaced-{_timestamp()}")
    refuse_newer(backup.verify(file))
    with single_instance(url):
        backup.restore(file, database, aside)
    print(f"Restored {database}.")
    if aside.exists():
        print(f"The database it replaces is now {aside}: delete it once all is well.")


def _database() -> tuple[str, Path]:
    from bot.settings import Settings
    from bot.store.connection import sqlite_file

    url = Settings.load().database_url
    if not (file := sqlite_file(url)):
        raise TandemError("This command is for SQLite: use pg_dump and pg_restore for PostgreSQL.")
    return url, file


def _timestamp() -> str:
    return time.strftime("%Y%m%d-%H%M%S")
