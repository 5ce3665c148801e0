"""The fake server is only worth its refusals, so they are tested, through python-telegram-bot."""

import asyncio
import io
import json

import httpx
import pytest
from aiohttp import web
from PIL import Image
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, InputMediaPhoto, MessageEntity
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, NetworkError, RetryAfter, TimedOut

from tests.fake_telegram import Fault, Violation
from tests.fake_telegram.schema import TABLE, facts_from


@pytest.fixture
async def bot(telegram):
    async with Bot(telegram.token, f"{telegram.url}/bot", f"{telegram.url}/file/bot") as client:
        yield client


@pytest.fixture
def alice(telegram):
    user = telegram.user()
    user.send("/start")
    telegram.updates.pending.clear()
    return user


async def heard(bot):
    updates = await bot.get_updates()
    if updates:
        await bot.get_updates(offset=updates[-1].update_id + 1)
    return [update.effective_message for update in updates]


def png(width, height):
    Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_the_table_agrees_with_the_specification(shared):
    assert facts_from(json.loads((shared / "bot-api.json").read_text())) == TABLE


async def test_routes_and_field_types(telegram, alice):
    async with httpx.AsyncClient(base_url=f"{telegram.url}/bot{telegram.token}") as http:
        assert (await http.post(f"{telegram.url}/bot1:wrong/getMe")).status_code == 401
        assert (await http.post("/sendNothing")).json()["error_code"] == 404
        good = {"chat_id": alice.id, "text": "123"}
        assert (await http.post("/SENDMESSAGE", data=good)).json()["result"]["text"] == "123"
        bad = [{"chat_id": 1}, good | {"colour": "red"}, good | {"disable_notification": "1"}]
        for form in [*bad, good | {"entities": '[{"type": "bold"}]'}]:
            assert (await http.post("/sendMessage", data=form)).status_code == 400
            assert telegram.violations.pop()
    with pytest.raises(Violation):
        alice.post({"text": 123})


async def test_limits_are_counted_in_their_own_units(telegram, bot, alice):
    await bot.send_message(alice.id, "😀" * 4096)
    long_data = InlineKeyboardMarkup([[InlineKeyboardButton("x", callback_data="é" * 33)]])
    for refused in [
        bot.send_message(alice.id, "a" * 4097),
        bot.send_message(alice.id, " \n"),
        bot.send_message(alice.id, "😀", entities=[MessageEntity("bold", 0, 1)]),
        bot.send_message(alice.id, "a", entities=[MessageEntity("bold", 0, 2)]),
        bot.send_message(alice.id, "a", reply_markup=long_data),
        bot.send_photo(alice.id, png(2100, 100)),
        bot.send_photo(alice.id, png(9, 9), caption="a" * 1025),
        bot.set_my_commands([("Help", "Help")]),
    ]:
        with pytest.raises(BadRequest):
            await refused
        assert telegram.violations.pop()


async def test_text_is_trimmed_and_entities_detected_again(bot, alice):
    styles = [MessageEntity("bold", 1, 2), MessageEntity("code", 11, 6)]
    await bot.send_message(alice.id, " 😀 @bobby @carol ", entities=styles)
    reply = await alice.reply()
    assert reply.text == "😀 @bobby @carol"
    assert [reply.spans(kind) for kind in ("bold", "mention", "code")] == [["😀"], ["@bobby"], ["@carol"]]


async def test_files_go_both_ways(bot, alice):
    await bot.send_media_group(alice.id, [InputMediaPhoto(png(9, 9)), InputMediaPhoto(png(8, 8))])
    assert [reply.file.content for reply in alice.chat.replies] == [png(9, 9), png(8, 8)]
    alice.send_document("notes.txt", b"hello")
    (message,) = await heard(bot)
    assert await (await message.document.get_file()).download_as_bytearray() == b"hello"


async def test_updates_come_again_until_confirmed_and_the_filter_sticks(bot, alice):
    message = alice.send("one")
    assert await bot.get_updates(allowed_updates=["message"]) == await bot.get_updates() != ()
    assert len(await heard(bot)) == 1
    alice.edit(message, "two")
    assert await heard(bot) == []


async def test_the_earlier_of_two_pollers_is_ended(telegram, bot, alice):
    earlier = asyncio.create_task(bot.get_updates(timeout=30))
    await telegram.until(lambda: telegram.updates.polls == 1)
    later = asyncio.create_task(telegram.updates.poll(timeout=30))
    with pytest.raises(Conflict):
        await earlier
    alice.send("hello")
    assert (await later)[0]["message"]["text"] == "hello"


async def test_a_webhook_is_retried_and_excludes_polling(telegram, bot, alice, free_port):
    received = []

    async def receive(request):
        received.append((request.headers["X-Telegram-Bot-Api-Secret-Token"], await request.json()))
        return web.Response(status=500 if len(received) == 1 else 200)

    await (runner := web.ServerRunner(web.Server(receive))).setup()
    await web.TCPSite(runner, "127.0.0.1", free_port).start()
    telegram.updates.reverse = True
    alice.send("one"), alice.send("two")
    await bot.set_webhook(f"http://127.0.0.1:{free_port}", secret_token="word")
    await telegram.confirmed()
    await runner.cleanup()
    assert [update["message"]["text"] for _, update in received] == ["two", "two", "one"]
    assert {secret for secret, _ in received} == {"word"}
    with pytest.raises(Conflict):
        await bot.get_updates()


async def test_stored_messages_and_queries(telegram, bot, alice):
    sent = await bot.send_message(alice.id, "same")
    query = alice.press(await alice.reply(), data="x")
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("same")
    await sent.delete()
    telegram.clock.advance(151)
    for reason, refused in {
        "to edit not found": sent.edit_text("other"),
        "to be replied not found": bot.send_message(alice.id, "a", reply_to_message_id=sent.id),
        "too old": bot.answer_callback_query(query.id),
    }.items():
        with pytest.raises(BadRequest, match=reason):
            await refused


async def test_chat_states(telegram, bot, alice):
    alice.block()
    old, forum = telegram.group(kind="group"), telegram.group(forum=True)
    old.migrate(by=alice)
    forum.closed_topics.add(closed := forum.open_topic("Trips", by=alice))
    forum.photos_allowed = False
    for error, reason, refused in [
        (Forbidden, "blocked", bot.send_message(alice.id, "a")),
        (Forbidden, "initiate", bot.send_message(telegram.user().id, "a")),
        (Forbidden, "kicked", bot.send_message(telegram.group(bot="kicked").id, "a")),
        (ChatMigrated, str(old.migrated_to), bot.send_message(old.id, "a")),
        (BadRequest, "(?i)topic_closed", bot.send_message(forum.id, "a", message_thread_id=closed)),
        (BadRequest, "thread not found", bot.send_message(forum.id, "a", message_thread_id=1)),
        (BadRequest, "send photos", bot.send_photo(forum.id, png(9, 9))),
    ]:
        with pytest.raises(error, match=reason):
            await refused


async def test_privacy_mode(telegram, bot, alice):
    group = telegram.group(admins=[alice])
    for text in ("hello", "hi @tandem_bot", "/tr", "/tr@other_bot", "/tr@tandem_bot"):
        alice.send(text, chat=group)
    await bot.send_message(group.id, "mine")
    alice.send("/tr bare", chat=group)
    alice.send("thanks", reply_to=await group.reply())
    assert [message.text for message in await heard(bot)] == ["/tr@tandem_bot", "/tr bare", "thanks"]


async def test_real_shapes(telegram, bot, alice):
    forum = telegram.group(admins=[alice], forum=True, privacy=False)
    alice.send("/tr", chat=forum, topic=forum.open_topic("Trips", by=alice), sender_chat=forum)
    telegram.channel(discussion=forum).publish("News")
    _, anonymous, post, forward = await heard(bot)
    assert anonymous.reply_to_message.forum_topic_created and anonymous.entities[0].type == "bot_command"
    assert (anonymous.from_user.id, anonymous.sender_chat.id) == (1087968824, forum.id)
    assert post.from_user is None and forward.is_automatic_forward and forward.from_user.id == 777000
    assert [admin.user.id for admin in await bot.get_chat_administrators(forum.id)] == [alice.id]


async def test_flood_limits_follow_the_clock(telegram, bot, monkeypatch):
    monkeypatch.setenv("PTB_TIMEDELTA", "1")
    telegram.flood.enforced = True
    group = telegram.group()
    for _ in range(20):
        await bot.send_message(group.id, "a")
        telegram.clock.advance(1)
    with pytest.raises(RetryAfter) as refusal:
        await bot.send_message(group.id, "a")
    telegram.clock.advance(refusal.value.retry_after.total_seconds())
    await bot.send_message(group.id, "a")


@pytest.mark.parametrize(
    ("fault", "stored"), [(Fault.BAD_GATEWAY, 0), (Fault.DROPPED, 0), (Fault.UNANSWERED, 1), (Fault.LATE, 1)]
)
async def test_faults(telegram, bot, alice, fault, stored):
    telegram.fail("sendMessage", fault)
    with pytest.raises(TimedOut if fault is Fault.LATE else NetworkError):
        await bot.send_message(alice.id, "a", read_timeout=0.2 if fault is Fault.LATE else 30)
    await telegram.until(lambda: telegram.called("sendMessage"))
    assert len(alice.chat.replies) == stored
