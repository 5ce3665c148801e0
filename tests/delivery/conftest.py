"""These tests see the bot only from outside: a real process, the fake Telegram, and the data folder."""

import pytest

from tests.bot_process import BotProcess


@pytest.fixture
async def bot(telegram, tandem_home, free_port):
    async with BotProcess(telegram, tandem_home, metrics_port=free_port, rate_limits=False) as process:
        yield process


@pytest.fixture
async def paced_bot(telegram, tandem_home, free_port):
    """The bot and Telegram both keep to the sending limits."""
    telegram.flood.enforced = True
    async with BotProcess(telegram, tandem_home, metrics_port=free_port) as process:
        yield process


@pytest.fixture
def alice(telegram):
    return telegram.user("Alice")


@pytest.fixture
def bob(telegram):
    return telegram.user("Bob")


@pytest.fixture
def auto_group(telegram, alice, bob):
    async def make():
        group = telegram.group(admins=[alice], members=[bob], privacy=False)
        await alice.ask("/auto on", chat=group)
        return group

    return make
