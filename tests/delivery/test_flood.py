import re

from tests.fake_telegram import too_many_requests


def gate(number):
    return f"We are waiting for you at gate {1000 + number}."


def gates(replies):
    return [int(number) - 1000 for reply in replies for number in re.findall(r"\b1\d{3}\b", reply.text)]


async def test_retry_after_holds_that_chat_only(telegram, bot, alice, bob):
    telegram.fail("sendMessage", too_many_requests(600), chat=alice.chat)
    alice.send(gate(0))
    await telegram.until(lambda: telegram.called("sendMessage"))
    for number in range(3):
        await bob.ask(gate(number))
    assert not alice.chat.replies and len(telegram.called("sendMessage")) == 4


async def test_the_bot_keeps_to_the_limits_of_a_chat_and_overall(telegram, paced_bot, alice):
    crowd = [telegram.user() for _ in range(60)]
    for number in range(6):
        alice.send(gate(number))
    for person in crowd:
        person.send(gate(0))
    await telegram.until(
        lambda: len(alice.chat.replies) == 6 and all(person.chat.replies for person in crowd)
    )
    assert gates(alice.chat.replies) == list(range(6))
    assert telegram.flood.refusals < 20  # A stalled machine can bunch calls up; no pacing gives over 30.


async def test_a_busy_group_gets_merged_replies_that_follow_edits(
    telegram, paced_bot, auto_group, alice, bob
):
    group = await auto_group()
    messages = [(alice, bob)[number % 2].send(gate(number), chat=group) for number in range(60)]
    await telegram.until(lambda: len(gates(group.replies)) == 60)
    assert gates(group.replies) == list(range(60))
    assert len(group.replies) <= 20 and not telegram.flood.refusals

    merged = max(group.replies, key=lambda reply: len(gates([reply])))
    assert "Alice" in merged.text and "Bob" in merged.text and not merged.buttons
    first, *others = gates([merged])
    (alice, bob)[first % 2].edit(messages[first], gate(777))
    assert gates([await merged.edited()]) == [777, *others] and not merged.buttons


async def test_a_flooder_is_told_once_and_delays_nobody(telegram, paced_bot, alice, bob):
    for number in range(300):
        alice.send(gate(number))
    await bob.ask(gate(0))
    await telegram.confirmed()
    await telegram.until(lambda: len(alice.chat.replies) >= 5)
    notices = [reply for reply in alice.chat.replies if not gates([reply])]
    assert len(alice.chat.replies) < 50 and len(notices) == 1 and "100" in notices[0].text
    assert await paced_bot.metric("tandem_refused_total") >= 150


async def test_stale_group_messages_are_skipped_with_one_notice(telegram, bot, auto_group, alice):
    group = await auto_group()
    await bot.terminate()
    for number in range(5):
        alice.send(gate(number), chat=group, age=6 * 3600)
    alice.send(f"/tr {gate(5)}", chat=group, age=6 * 3600)
    alice.send(gate(6), chat=group)
    private = alice.send(gate(7), age=6 * 3600)
    await bot.start()
    assert [gates([await group.reply()]) for _ in range(3)] == [[], [5], [6]]
    assert (await alice.reply()).reply_to is private
