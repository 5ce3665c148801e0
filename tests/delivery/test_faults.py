import asyncio
import resource
import sqlite3
from contextlib import closing

import pytest

from tests.bot_process import BotProcess
from tests.fake_telegram import ApiError, Fault

TEXT = "Thank you very much!"


async def health_becomes(bot, status):
    async with asyncio.timeout(60):
        while (page := await bot.page("/health")).status_code != status:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return page.text


async def test_failed_calls_are_repeated_in_order(telegram, bot, alice):
    for fault in (Fault.BAD_GATEWAY, Fault.DROPPED, Fault.UNANSWERED, ApiError(500)):
        telegram.fail("getUpdates", fault)
        telegram.fail("sendMessage", fault)
    first, second = alice.send(TEXT), alice.send("See you tomorrow.")
    # The unanswered send did arrive, which the bot cannot know.
    assert [(await alice.reply()).reply_to for _ in range(3)] == [first, first, second]
    assert await bot.metric("tandem_errors_total", kind="network") >= 4


async def test_a_send_that_hangs_holds_only_its_chat(telegram, bot, alice, bob):
    telegram.fail("sendMessage", Fault.LATE, chat=alice.chat)
    await alice.ask(TEXT)
    waiting = alice.send("See you tomorrow.")
    await bob.ask(TEXT)
    assert not alice.chat.unread
    telegram.release()
    assert (await alice.reply()).reply_to is waiting


async def test_network_loss_shows_in_health_and_mends_itself(telegram, bot, alice):
    async with telegram.offline():
        message = alice.send(TEXT)
        assert "Telegram" in await health_becomes(bot, 503)
    assert (await alice.reply()).reply_to is message
    await health_becomes(bot, 200)


async def test_a_rival_poller_is_reported_and_outlasted(telegram, bot, alice):
    await telegram.until(lambda: telegram.updates.polls)
    await telegram.updates.poll()
    await telegram.until(lambda: "409" in bot.log)
    assert "merci" in (await alice.ask(TEXT)).text.lower()


async def test_a_blocked_or_kicked_bot_does_not_retry(telegram, bot, alice, bob):
    group = telegram.group(admins=[bob])
    alice.send(TEXT)
    alice.block()
    bob.send(f"/tr@tandem_bot {TEXT}", chat=group)
    group.set_bot_status("kicked", by=bob)
    await telegram.until(lambda: len(telegram.called("sendMessage")) == 2)
    alice.unblock()
    again = alice.send("See you tomorrow.")
    assert (await alice.reply()).reply_to is again
    assert len(telegram.called("sendMessage")) == 3


async def test_nothing_is_confirmed_while_the_database_is_locked(telegram, bot, alice):
    with closing(sqlite3.connect(bot.home / "tandem.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        message = alice.send(TEXT)
        assert "locked" in await health_becomes(bot, 503)
        assert telegram.updates.pending
    assert (await alice.reply()).reply_to is message
    await health_becomes(bot, 200)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_nothing_is_confirmed_while_the_disk_takes_no_writes(telegram, bot, alice):
    limits = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    message = alice.send(TEXT)
    assert "disk" in await health_becomes(bot, 503)
    assert telegram.updates.pending
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, limits)
    assert (await alice.reply()).reply_to is message
    await health_becomes(bot, 200)


async def test_an_update_that_keeps_failing_is_set_aside(telegram, bot, alice):
    alice.post({"text": "private words", "date": 10**18})  # No calendar reaches this date.
    message = alice.send(TEXT)
    await telegram.until(lambda: any(reply.reply_to is message for reply in alice.chat.replies))
    assert await bot.metric("tandem_refused_total", reason="set_aside") == 1
    assert "private words" not in bot.log


async def test_a_token_revoked_later_stops_the_bot_with_one_line(telegram, tandem_home, alice):
    async with BotProcess(telegram, tandem_home) as bot:
        telegram.token = "1:new"
        alice.send(TEXT)
        assert await asyncio.wait_for(bot.process.wait(), 60) == 1
        assert "@BotFather" in bot.log.splitlines()[-1] and "Traceback" not in bot.log
