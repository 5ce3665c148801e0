import math

import pytest

from bot.store.tables import Chat, Record
from tests.fake_telegram import ApiError, entity


async def test_a_group_is_quiet_by_default_and_nothing_is_stored(bot, group, bruno):
    french = bruno.send("Bonjour tout le monde !", chat=group)
    for text in ("/tr", "/frobnicate", "/tr@other_bot Hello there", "/tr to:de Hello there", "/tr 👍"):
        bruno.send(text, chat=group)
    bruno.send("/tr fr", reply_to=french)
    bruno.send_sticker(chat=group)
    await bot.idle()
    assert not group.replies and not bot.rows(Record)


async def test_the_greeting_teaches_the_command_that_privacy_mode_delivers(bot, telegram, alice):
    group = telegram.group(admins=[alice], bot="left")
    group.add_bot(by=alice)
    assert "/tr@tandem_bot" in (await group.reply()).spans("bot_command")
    message = alice.send("Where is the station?", chat=group)
    assert "gare" in (await alice.ask("/tr@Tandem_Bot", reply_to=message)).text
    group.set_bot_status("administrator", by=alice)
    await bot.idle()
    assert not group.unread


@pytest.mark.parametrize("command", ["/tr", "/translate", "/tr fr", "/tr FR", "/tr to:fr", "/tr français"])
async def test_tr_as_a_reply_answers_the_source_silently(group, alice, bruno, command):
    message = alice.send("The house is big.", chat=group)
    reply = await bruno.ask(command, reply_to=message)
    assert "maison" in reply.text
    assert (reply.reply_to, reply.silent, reply.buttons) == (message, True, ["👍", "👎", "✏️"])


async def test_tr_translates_only_the_quoted_part(group, alice, bruno):
    message = alice.send("The house is big. The dog is small.", chat=group)
    reply = await bruno.ask("/tr", reply_to=message, quote="The dog is small.")
    assert "chien" in reply.text and "maison" not in reply.text
    assert reply.request["reply_parameters"]["quote"] == "The dog is small."


async def test_tr_with_text_loses_no_word(bot, group, alice, bruno):
    await bruno.ask("/tr en fait je reste", reply_to=alice.send("Are you coming?", chat=group))
    bruno.send_photo("/tr oui", chat=group)
    await group.reply()
    assert [record.source.text for record in bot.rows(Record)] == ["en fait je reste", "oui"]


async def test_mentions_ping_nobody_twice(auto_group, alice, bruno):
    text = "Bruno, please call @marie_dupont. The winner is @secret_name today."
    styles = [entity("text_mention", text, "Bruno", user=bruno.data), entity("spoiler", text, "@secret_name")]
    reply = await alice.ask(text, entities=styles, chat=auto_group)
    assert sorted(reply.spans("code")) == ["@marie_dupont", "Bruno"]
    assert not reply.spans("mention") and not reply.spans("text_mention")
    assert "secret_name" in "".join(reply.spans("spoiler"))


async def test_auto_translates_both_ways_until_turned_off(bot, auto_group, alice, bruno):
    assert "maison" in (await alice.ask("The house is big.", chat=auto_group)).text
    assert "house" in (await bruno.ask("La maison est grande.", chat=auto_group)).text
    assert "is on here" in (await alice.ask("/auto", chat=auto_group)).text
    await alice.ask("/auto OFF", chat=auto_group)
    alice.send("The house is big.", chat=auto_group)
    await bot.idle()
    assert not auto_group.unread


@pytest.mark.parametrize("command", ["/auto on", "/settings", "/history"])
async def test_some_commands_are_for_admins_anonymous_ones_included(telegram, group, alice, command):
    member = telegram.user("Carol")
    assert "Only an admin" in (await member.ask(command, chat=group)).text
    assert "Only an admin" in (await alice.ask(command, chat=group, sender_chat=telegram.channel())).text
    assert "Only an admin" not in (await alice.ask(command, chat=group, sender_chat=group)).text


async def test_a_member_cannot_use_an_admins_menu(bot, group, alice, bruno):
    menu = await alice.ask("/settings", chat=group)
    assert "admin" in (await bruno.press(menu, "vous"))["text"]
    assert "admin" in (await bruno.press(menu, data="h:<:9000000000000000:"))["text"]
    assert not bot.rows(Chat) and not menu.edits


async def test_auto_stays_silent_where_it_has_nothing_to_add(bot, telegram, auto_group, alice):
    for text in ("👍", "https://example.org", "12:30", "OK", "/start@other_bot hello everyone"):
        alice.send(text, chat=auto_group)
    alice.send("Hola, ¿cómo estás? Mañana vamos a la playa.", chat=auto_group)
    alice.send("The house is big.", chat=auto_group, via_bot=telegram.bot)
    ours = {"type": "user", "sender_user": telegram.bot, "date": telegram.clock.date()}
    alice.send("The house is big.", chat=auto_group, forward_origin=ours)
    auto_group.announce(telegram.user("Weather", is_bot=True).send("It will rain today.", chat=auto_group))
    await bot.idle()
    assert not auto_group.unread and not bot.rows(Record)


async def test_auto_says_how_to_fix_privacy_mode(telegram, alice):
    assert "/setprivacy" in (await alice.ask("/auto@tandem_bot on", chat=telegram.group([alice]))).text
    as_admin = telegram.group([alice], bot="administrator")
    assert "/setprivacy" not in (await alice.ask("/auto on", chat=as_admin)).text
    as_admin.set_bot_status("member", by=alice)
    assert "/setprivacy" in (await as_admin.reply()).text


async def test_a_member_can_opt_out(bot, auto_group, alice, bruno):
    await bruno.ask("/optout", chat=auto_group)
    bruno.send("La maison est grande.", chat=auto_group)
    assert "chien" in (await alice.ask("The dog is small.", chat=auto_group)).text
    await bruno.ask("/optin", chat=auto_group)
    assert "house" in (await bruno.ask("La maison est grande.", chat=auto_group)).text


async def test_auto_holds_for_one_topic_and_replies_land_in_it(bot, telegram, alice):
    forum = telegram.group([alice], forum=True, privacy=False)
    travel, food = forum.open_topic("Travel", alice), forum.open_topic("Food", alice)
    assert (await alice.ask("/auto on", chat=forum, topic=travel)).topic == travel
    alice.send("The soup is hot.", chat=forum, topic=food)
    alice.send("/tr", chat=forum, topic=food)  # Telegram shows it as a reply to the topic's opening.
    alice.send("The soup is hot.", chat=forum)
    reply = await alice.ask("The train is late.", chat=forum, topic=travel)
    assert reply.topic == travel and "train" in reply.text
    assert (await alice.ask("/attention", reply_to=reply)).topic == travel


async def test_a_thread_outside_a_forum_is_no_topic(auto_group, alice, bruno):
    first = await alice.ask("The house is big.", chat=auto_group)
    reply = await bruno.ask("La maison est grande.", reply_to=first)
    assert "house" in reply.text and "message_thread_id" not in reply.request


async def test_a_channel_post_is_answered_once_in_its_discussion(bot, telegram, auto_group):
    channel = telegram.channel(discussion=auto_group)
    copy = channel.publish("The shop is closed today.")
    await bot.idle()
    assert [reply.reply_to for reply in auto_group.unread] == [copy] and not channel.replies


async def test_settings_and_history_follow_a_move_to_a_supergroup(database_url, bot, telegram, alice):
    group = telegram.group([alice], kind="group", privacy=False)
    await alice.ask("/auto on", chat=group)
    await alice.ask("The house is big.", chat=group)
    alice.send("The cat is black.", chat=group)  # Its reply meets the move.
    supergroup = group.migrate(by=alice)
    await bot.idle()
    assert "noir" in (await supergroup.reply()).text
    assert "chien" in (await alice.ask("The dog is small.", chat=supergroup)).text
    page = (await alice.ask("/history", chat=supergroup)).text
    assert "maison" in page and "noir" in page


async def test_settings_and_history_survive_removal(bot, auto_group, alice):
    await alice.ask("The house is big.", chat=auto_group)
    auto_group.set_bot_status("kicked", by=alice)
    await bot.idle()
    assert not bot.rows(Chat)[0].active
    auto_group.add_bot(by=alice, admin=True)
    await auto_group.reply()
    assert "chien" in (await alice.ask("The dog is small.", chat=auto_group)).text
    assert "maison" in (await alice.ask("/history", chat=auto_group)).text


async def test_attention_falls_back_to_text_without_the_right_to_send_photos(auto_group, alice):
    reply = await alice.ask("The house is big.", chat=auto_group)
    auto_group.photos_allowed = False
    assert "not allowed to send pictures" in (await alice.ask("/attention", reply_to=reply)).text


async def test_a_quoted_part_keeps_its_spoiler_link_and_code(group, alice, bruno):
    part = "Read the book, then run make all. The doctor is dead."
    text = f"😀 Hello there! {part}"
    styles = [
        entity("text_link", text, "book", url="https://example.org/"),
        entity("code", text, "make all"),
        entity("spoiler", text, "The doctor is dead."),
    ]
    reply = await bruno.ask("/tr", reply_to=alice.send(text, entities=styles, chat=group), quote=part)
    assert (reply.spans("text_link"), reply.spans("code")) == (["livre"], ["make all"])
    assert "mort" in "".join(reply.spans("spoiler"))
    assert [each["type"] for each in reply.request["reply_parameters"]["quote_entities"]] == ["spoiler"]


async def test_admins_are_known_where_telegram_hides_the_members(telegram, group, alice):
    telegram.fail("getChatMember", ApiError(400, "member list is inaccessible"), times=math.inf)
    assert "Settings" in (await alice.ask("/settings", chat=group)).text
    assert "Only an admin" in (await telegram.user("Carol").ask("/settings", chat=group)).text


async def test_what_waited_in_a_group_is_handled_before_its_supergroup(bot, telegram, alice):
    group = telegram.group([alice], kind="group", privacy=False)
    await bot.stop()
    alice.send("/auto on", chat=group)
    supergroup = group.migrate(by=alice)
    alice.send("The dog is small.", chat=supergroup)
    await bot.start()
    await bot.idle()
    assert any("chien" in reply.text for reply in supergroup.replies)


async def test_attention_alone_does_not_bring_back_someone_elses_message(auto_group, alice, bruno):
    await bruno.ask("Le chat est noir.", chat=auto_group)
    assert "as a reply" in (await alice.ask("/attention", chat=auto_group)).text
    assert (await bruno.ask("/attention", chat=auto_group)).file
