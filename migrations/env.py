"""Alembic's entry point, for `bot.store.migrate` and for `alembic revision --autogenerate`."""

from alembic import context
from sqlalchemy import Connection

from bot.settings import Settings
from bot.store.connection import open_engine, writing
from bot.store.tables import Base


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=Base.metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with writing(open_engine(Settings.load().database_url, migrating=True)) as opened:
        run(opened)
