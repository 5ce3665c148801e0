"""Fixtures for what the bot talks to: Telegram and a database."""

import os
import socket
import uuid

import pytest


@pytest.fixture
async def telegram(monkeypatch):
    """A fake Bot API server, which TANDEM_TOKEN and TANDEM_API_URL point at."""
    from tests.fake_telegram import FakeTelegram

    async with FakeTelegram() as fake:
        monkeypatch.setenv("TANDEM_TOKEN", fake.token)
        monkeypatch.setenv("TANDEM_API_URL", fake.url)
        yield fake
    assert not fake.violations


@pytest.fixture
def sqlite_url(tandem_home):
    return f"sqlite:///{tandem_home / 'tandem.db'}"


@pytest.fixture
def postgres_url():
    """A new database on the server that `.ci/postgres` starts."""
    server = os.environ.get("TANDEM_TEST_POSTGRES")
    if not server:
        pytest.skip("needs a PostgreSQL server: set TANDEM_TEST_POSTGRES")
    import psycopg

    name = f"tandem_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, monkeypatch):
    """An empty database of each kind, which TANDEM_DATABASE_URL points at."""
    url = request.getfixturevalue(f"{request.param}_url")
    monkeypatch.setenv("TANDEM_DATABASE_URL", url)
    return url


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
