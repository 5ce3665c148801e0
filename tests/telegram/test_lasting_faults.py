"""A call that never works must not hold up its chat, and an outage must not be taken for one."""

import math

import pytest

from bot.telegram.delivery import faults, outbox
from tests.fake_telegram import Fault


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(faults, "LONGEST_PAUSE", 0.005)


async def test_a_reply_that_always_fails_lets_the_next_one_by(bot, telegram, alice):
    telegram.faults.next_for = lambda _, params: Fault.BAD_GATEWAY if "maison" in str(params) else None
    alice.send("The house is big.")
    assert "chien" in (await alice.ask("The dog is small.")).text
    await bot.idle()


async def test_an_outage_drops_and_reorders_no_reply(bot, telegram, alice):
    await alice.ask("/help")
    for method in ("sendMessage", "getMe"):
        telegram.fail(method, Fault.BAD_GATEWAY, times=math.inf)
    messages = [alice.send(f"I have {number} cats.") for number in range(3)]
    await telegram.until(lambda: len(telegram.called("sendMessage")) > 5 * outbox.MOST_STRIKES)
    telegram.faults.orders.clear()
    await bot.idle()
    assert [reply.reply_to for reply in alice.chat.unread] == messages


async def test_a_command_whose_call_always_fails_is_set_aside(telegram, group, alice):
    telegram.fail("getChatMember", Fault.BAD_GATEWAY, times=math.inf)
    alice.send("/settings", chat=group)
    assert "chien" in (await alice.ask("/tr The dog is small.", chat=group)).text


async def test_a_command_outlasts_an_outage(telegram, group, alice):
    await alice.ask("/help")
    for method in ("getChatMember", "getMe"):
        telegram.fail(method, Fault.BAD_GATEWAY, times=math.inf)
    alice.send("/settings", chat=group)
    await telegram.until(lambda: len(telegram.called("getMe")) > 30)
    telegram.faults.orders.clear()
    assert "Settings" in (await group.reply()).text
