import asyncio

import pytest

from bot.operations.doctor import examine
from bot.settings import Settings
from bot.store.migrate import migrate
from tests.bot_process import BotProcess
from tests.fake_telegram import Fault


async def advice(verdict):
    findings = await asyncio.to_thread(list, examine(Settings.load()))
    return [finding.text for finding in findings if finding.verdict == verdict]


async def test_a_new_installation_passes_and_is_told_about_privacy_mode(telegram, tandem_home):
    status, output = await BotProcess(telegram, tandem_home).run("doctor")
    assert status == 0, output
    assert all(word in output for word in ("@tandem_bot", "/setprivacy", "will be created", "word@", "char@"))
    assert not (tandem_home / "tandem.db").exists() and not telegram.called("getUpdates")


async def test_a_rejected_token_fails_without_being_shown(telegram, tandem_home):
    status, output = await BotProcess(telegram, tandem_home, token="123:mistyped").run("doctor")
    assert status == 1 and "FIX   Telegram rejects the token" in output and "mistyped" not in output


async def test_all_is_well(telegram, database_url):
    telegram.privacy = False
    migrate(database_url)
    assert await advice("FIX") == await advice("note") == []


async def test_a_damaged_installed_model_is_named(telegram, tandem_home):
    (tandem_home / "models" / "mine").mkdir(parents=True)
    (problem,) = await advice("FIX")
    assert "mine is damaged" in problem


@pytest.mark.parametrize("damage", [slice(0, 100), slice(8192, 12_288)])
async def test_every_problem_is_reported_in_one_run(telegram, sqlite_url, tandem_home, damage):
    telegram.fail("getMe", Fault.BAD_GATEWAY)
    migrate(sqlite_url)
    content = bytearray((tandem_home / "tandem.db").read_bytes())
    content[damage] = b"\xff" * (damage.stop - damage.start)
    (tandem_home / "tandem.db").write_bytes(content)
    network, database = await advice("FIX")
    assert "TANDEM_API_URL" in network and "tandem.db" in database and "tandem db restore" in database
