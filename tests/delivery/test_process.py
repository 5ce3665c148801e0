import sqlite3
import stat
from contextlib import closing

import pytest

from benchmarks.kills import survive_kills
from tests.bot_process import BotProcess
from tests.fake_telegram import Fault

TEXT = "The zebra is waiting at the station."


def stored_bytes(bot):
    return b"".join(file.read_bytes() for file in bot.home.glob("tandem.db*"))


@pytest.fixture
def webhook(free_port):
    url = f"http://127.0.0.1:{free_port}/hook"
    return {"webhook_url": url, "webhook_port": free_port, "webhook_secret": "open-sesame"}


@pytest.mark.parametrize(("by_webhook", "kills"), [(False, 4), (True, 2)])
async def test_kills_lose_and_reorder_nothing(telegram, tandem_home, webhook, by_webhook, kills):
    bot = BotProcess(telegram, tandem_home, rate_limits=False, **(webhook if by_webhook else {}))
    tally = await survive_kills(bot, kills=kills, messages=100, corrections=15, chats=10, seed=1)
    assert tally.corrections and tally.ratings and tally.faults
    assert (tally.lost, tally.out_of_order, tally.unexplained_duplicates, tally.lost_feedback) == (0, 0, 0, 0)


async def test_a_confirmed_message_outlives_a_kill_on_either_database(
    telegram, tandem_home, database_url, alice
):
    telegram.fail("sendMessage", Fault.BAD_GATEWAY, times=1000)
    async with BotProcess(telegram, tandem_home, database_url=database_url) as bot:
        messages = [alice.send(TEXT), alice.send("Thank you!")]
        await telegram.confirmed()
        await bot.kill()
        telegram.faults.orders.clear()
        await bot.start()
        assert [(await alice.reply()).reply_to for _ in messages] == messages


async def test_sigterm_drains_and_repeats_nothing(telegram, bot, alice):
    messages = [alice.send(TEXT) for _ in range(20)]
    await telegram.confirmed()
    assert await bot.terminate() == 0
    assert len(alice.chat.replies) == 20
    await bot.start()
    messages.append(alice.send(TEXT))
    await telegram.until(lambda: alice.chat.replies[-1].reply_to is messages[-1])
    assert [reply.reply_to for reply in alice.chat.replies] == messages


async def test_sigterm_is_in_time_even_if_telegram_and_the_database_hang(telegram, bot, alice, bob):
    telegram.fail("sendMessage", Fault.LATE)
    await alice.ask(TEXT)
    with closing(sqlite3.connect(bot.home / "tandem.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        bob.send(TEXT)
        await telegram.until(lambda: "locked" in bot.log)
        assert await bot.terminate() == 0


async def test_a_second_instance_is_refused(bot, alice):
    status, output = await bot.run("bot")
    assert status == 1 and "already running" in output and len(output.splitlines()) == 1
    assert await alice.ask(TEXT)


async def test_a_webhook_copes_with_repeats_and_hands_back_to_polling(telegram, tandem_home, webhook, alice):
    telegram.updates.repeat = telegram.updates.reverse = True
    async with BotProcess(telegram, tandem_home, rate_limits=False, **webhook) as bot:
        messages = [alice.send(TEXT) for _ in range(5)]
        await telegram.confirmed()
        assert await bot.terminate() == 0
        assert sorted(reply.reply_to.id for reply in alice.chat.replies) == [each.id for each in messages]
        assert not telegram.called("getUpdates") and "open-sesame" not in bot.log
    async with BotProcess(telegram, tandem_home):
        last = alice.send(TEXT)
        await telegram.until(lambda: alice.chat.replies[-1].reply_to is last)


async def test_logs_and_files_keep_only_what_they_should(telegram, tandem_home, alice):
    group = telegram.group(admins=[alice], privacy=False)
    telegram.fail("sendMessage", Fault.DROPPED)
    async with BotProcess(telegram, tandem_home, log_level="debug") as bot:
        alice.send("Untranslated giraffe talk", chat=group)
        await alice.inline("An inline walrus")
        reply = await alice.ask(TEXT)
        await telegram.until(lambda: b"giraffe" not in stored_bytes(bot), "the raw update to be erased")
        assert b"zebra" in stored_bytes(bot) and b"walrus" not in stored_bytes(bot)
        assert {stat.S_IMODE(file.stat().st_mode) for file in tandem_home.iterdir()} == {0o600}
        await bot.terminate()
        secrets = ["zebra", "giraffe", "walrus", reply.text, telegram.token.partition(":")[2]]
        assert bot.log and not [secret for secret in secrets if secret in bot.log]


async def test_metrics_count_replies_and_ratings(bot, alice):
    await alice.press(await alice.ask(TEXT), "👍")
    assert await bot.metric("tandem_updates_total") == 2
    assert await bot.metric("tandem_reply_seconds_count") >= 1
    assert await bot.metric("tandem_ratings_total", rating="up") == 1
    assert 'tandem_queue_depth{queue="outbox"}' in (await bot.page("/metrics")).text


async def test_a_backup_of_the_running_bot_can_be_restored(bot, alice, tmp_path):
    copy = tmp_path / "copy.db"
    await alice.ask(TEXT)
    await alice.ask("/help")
    assert await bot.run("db", "backup", copy) == (0, f"{copy}\n")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    await alice.ask("The giraffe came later.")
    status, output = await bot.run("db", "restore", copy)
    assert status == 1 and "stop it first" in output

    await bot.kill()
    (bot.home / "tandem.db").write_text("damaged")
    assert (await bot.run("db", "restore", copy))[0] == 0
    await bot.start()
    alice.send("/history")
    (history,) = await bot.telegram.until(
        lambda: [each for each in alice.chat.unread if "zebra" in each.text]
    )
    assert "giraffe" not in history.text
