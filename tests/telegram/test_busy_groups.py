import math

import pytest
from sqlalchemy import select

from bot.store.tables import InboxRow, Record
from bot.telegram.delivery.admission import PER_PERSON
from tests.fake_telegram import ApiError, too_many_requests


@pytest.fixture
def burst(bot, telegram, auto_group):
    """Send messages while Telegram holds the group, and return them with the one reply."""

    async def send(*said):
        calls = len(telegram.calls)
        telegram.fail("sendMessage", too_many_requests(1), times=math.inf)
        messages = [person.send(text, chat=auto_group) for person, text in said]
        await telegram.confirmed()
        await telegram.until(lambda: not bot.query(select(InboxRow).where(InboxRow.payload.is_not(None))))
        await telegram.until(lambda: any(call.method == "sendMessage" for call in telegram.calls[calls:]))
        telegram.faults.orders.clear()
        return messages, await auto_group.reply()

    return send


async def test_waiting_translations_are_merged_and_redrawn(database_url, bot, burst, alice, bruno):
    said = [(alice, "The house is big."), (bruno, "Le chat est noir."), (alice, "I am tired.")]
    messages, merged = await burst(*said)
    assert merged.spans("bold") == ["Alice", "Bruno", "Alice"] and not merged.buttons and merged.silent
    before = merged.text

    await bot.restart()
    bruno.edit(messages[1], "Le chat est blanc.")
    assert (await merged.edited()).text == before.replace("black", "white") != before

    bruno.send("/del", reply_to=merged)
    assert (await merged.edited(2)).spans("bold") == ["Alice", "Alice"]
    assert "original message" in (await alice.ask("/attention", reply_to=merged)).text
    alice.send("/del", reply_to=merged)
    await merged.gone()
    assert not bot.rows(Record)


async def test_with_history_off_an_edit_leaves_the_other_lines_alone(bot, burst, auto_group, alice, bruno):
    await alice.press(await alice.ask("/privacy"), "Turn my history off")
    messages, merged = await burst((alice, "The house is big."), (bruno, "Le chat est noir."))
    bruno.edit(messages[1], "Le chat est blanc.")
    assert "white" in (await auto_group.reply()).text
    assert "maison" in merged.text


async def test_a_name_in_a_merged_reply_pings_nobody(telegram, burst, alice):
    _, merged = await burst((alice, "The house is big."), (telegram.user("@everyone"), "I am tired."))
    assert merged.spans("code") == ["@everyone"] and not merged.spans("mention")


async def test_a_repeated_command_is_answered_once(burst, auto_group, alice, bruno):
    _, first = await burst(*[(bruno, "/help")] * 10, (alice, "The house is big."))
    assert "/tr" in first.text and "maison" in (await auto_group.reply()).text


async def test_stale_messages_are_skipped_with_one_notice(bot, auto_group, alice):
    alice.send("The house is big.", chat=auto_group, age=7200)
    assert "I was away" in (await auto_group.reply()).text
    await bot.restart()
    alice.send("The cat is black.", chat=auto_group, age=3600)
    assert "chien" in (await alice.ask("/tr The dog is small.", chat=auto_group, age=3600)).text
    assert "chien" in (await alice.ask("The dog is small.", age=3600)).text


async def test_a_long_backlog_is_no_flood(bot, auto_group, alice):
    await bot.stop()
    for _ in range(PER_PERSON + 20):
        alice.send("The house is big.", chat=auto_group, age=7200)
    alice.send("The dog is small.", chat=auto_group)
    await bot.start(rate_limits=True)
    await bot.idle()
    notice, translation = auto_group.unread
    assert "I was away" in notice.text and "chien" in translation.text


async def test_a_merged_reply_that_is_refused_loses_no_line(bot, telegram, auto_group, alice, bruno):
    telegram.fail("sendMessage", too_many_requests(1), times=math.inf)
    alice.send("The house is big.", chat=auto_group)
    bruno.send("Le chat est noir.", chat=auto_group)
    await telegram.until(lambda: any("Bruno" in call["text"] for call in telegram.called("sendMessage")))
    telegram.faults.orders.clear()
    telegram.fail("sendMessage", ApiError(400, "ENTITIES_TOO_LONG"))
    assert "maison" in (await auto_group.reply()).text and "cat" in (await auto_group.reply()).text
