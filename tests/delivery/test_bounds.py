"""Bounds that are too large to reach in a test are lowered, so here the bot runs in the test's process."""

import math

from prometheus_client import REGISTRY

from bot.telegram import transport
from bot.telegram.delivery import faults, inbox
from tests import running_bot
from tests.fake_telegram import Fault

TEXT = "Thank you very much!"

bot = running_bot.bot  # in place of this folder's, which is a process


def errors(kind):
    return REGISTRY.get_sample_value("tandem_errors_total", {"kind": kind}) or 0


async def test_a_send_that_times_out_is_repeated(telegram, bot, alice, monkeypatch):
    await alice.ask(TEXT)
    await bot.idle()
    monkeypatch.setattr(transport, "READ_SECONDS", 0.2)
    telegram.fail("sendMessage", Fault.LATE)
    before, message = errors("timeout"), alice.send(TEXT)
    assert [(await alice.reply()).reply_to for _ in range(2)] == [message, message]
    assert errors("timeout") > before


async def test_a_reply_is_given_up_only_while_others_get_through(telegram, bot, alice, bob, monkeypatch):
    monkeypatch.setattr(faults, "LONGEST_PAUSE", 0.005)
    telegram.fail("sendMessage", Fault.BAD_GATEWAY, times=math.inf, chat=alice.chat)
    before = errors("undeliverable")
    alice.send(TEXT)
    await telegram.until(lambda: len(telegram.called("sendMessage")) > 30)
    assert errors("undeliverable") == before
    for _ in range(100):
        await bob.ask(TEXT)
        if errors("undeliverable") > before:
            break
    assert errors("undeliverable") == before + 1


async def test_when_the_queues_are_full_updates_wait_at_telegram(telegram, bot, alice, bob, monkeypatch):
    monkeypatch.setattr(inbox, "OVERALL", 3)
    telegram.fail("sendMessage", Fault.LATE)
    for _ in range(4):
        alice.send(TEXT)
    await alice.reply()
    await telegram.confirmed()
    message = bob.send(TEXT)
    await alice.inline("Hello")  # It comes in the same batch, and waits for no queue.
    assert telegram.updates.pending and not bob.chat.replies
    telegram.release()
    assert (await bob.reply()).reply_to is message
