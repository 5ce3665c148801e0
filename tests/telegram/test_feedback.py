from sqlalchemy.orm import Session

from bot.store.review import training_pairs
from bot.store.tables import Feedback, Person, Record
from tests.fake_telegram import ApiError

SOURCE, BETTER = "The meeting is off.", "La réunion tombe à l’eau."


async def correct(bot, person, reply, text=BETTER):
    command = person.send(f"/fix {text}", reply_to=reply)
    await bot.idle()
    while reply.chat.unread:  # The thanks, and the question about training.
        await reply.chat.reply()
    return command


async def test_one_changeable_rating_for_each_person(bot, telegram, auto_group, alice, bruno, translator):
    reply = await alice.ask(SOURCE, chat=auto_group)
    for person, label in [(alice, "👍"), (alice, "👍"), (bruno, "👍"), (alice, "👎")]:
        assert (await person.press(reply, label))["text"]
    ratings = bot.rows(Feedback)
    assert [(each.person_id, each.kind) for each in ratings] == [(bruno.id, "up"), (alice.id, "down")]
    assert (ratings[0].source.text, ratings[0].output.text) == (SOURCE, reply.text)
    assert (ratings[0].target_language, ratings[0].model_version) == ("fr", translator.version)

    alice.send("/stats", chat=auto_group)
    await bot.idle()
    *questions, stats = auto_group.unread
    assert len(questions) == 2
    assert "English → French: 1" in stats.text and "👍 1 · 👎 1 · ✏️ 0" in stats.text


async def test_a_fix_edits_the_reply_and_holds_in_this_chat_only(database_url, bot, alice, bruno):
    reply = await alice.ask(SOURCE)
    wrong = reply.text
    await correct(bot, alice, reply)
    assert reply.text == BETTER and reply.buttons
    [stored] = bot.rows(Feedback)
    assert (stored.source.text, stored.output.text, stored.correction.text) == (SOURCE, wrong, BETTER)

    await bot.restart()
    assert BETTER in (await alice.ask(f"Hello! {SOURCE} See you tomorrow.")).text
    assert "tombe à l’eau" in (await alice.ask("the meeting is off @bob_smith")).text
    assert (await bruno.ask(SOURCE)).text == wrong
    assert BETTER in (await alice.ask("/history tombe")).text


async def test_the_button_asks_for_the_correction(bot, telegram, alice):
    group = telegram.group([alice])  # Privacy mode lets replies to the bot through.
    reply = await alice.ask(f"/tr@tandem_bot {SOURCE}", chat=group)
    await alice.press(reply, "✏️")
    prompt = await group.reply()
    assert prompt.request["reply_markup"] == {"force_reply": True, "selective": True}
    answer = alice.send(BETTER, reply_to=prompt)
    await prompt.gone()
    assert (reply.text, answer.reaction, len(bot.rows(Record))) == (BETTER, "👍", 1)


async def test_undoing_brings_back_the_earlier_text(database_url, bot, alice):
    reply = await alice.ask(SOURCE)
    wrong = reply.text
    await correct(bot, alice, reply)
    await correct(bot, alice, reply, "Pas de réunion.")
    for now_shown in (BETTER, wrong):
        listing = await alice.ask("/corrections")
        await alice.press(listing, "↩️ 1")
        await listing.edited()
        assert reply.text == (await alice.ask(SOURCE)).text == now_shown
    assert "No corrections" in (await alice.ask("/corrections")).text


async def test_another_members_correction_is_a_suggestion_until_accepted(bot, telegram, auto_group, alice):
    author, other = telegram.user("Carol"), telegram.user("Dan")
    reply = await author.ask(SOURCE, chat=auto_group)
    command = await correct(bot, other, reply)
    assert command.reaction == "✍" and BETTER not in (
        reply.text,
        (await author.ask(SOURCE, chat=auto_group)).text,
    )
    assert "No corrections" in (await telegram.user("Eve").ask("/corrections", chat=auto_group)).text

    listing = await alice.ask("/corrections", chat=auto_group)
    assert "(suggestion)" in listing.text
    assert "Only an admin" in (await other.press(listing, "✅"))["text"]
    await alice.press(listing, "✅")
    assert (await reply.edited()).text == (await author.ask(SOURCE, chat=auto_group)).text == BETTER


async def test_the_author_and_an_admin_correct_at_once_and_others_cannot_undo(bot, auto_group, alice, bruno):
    reply = await bruno.ask(SOURCE, chat=auto_group)
    await correct(bot, bruno, reply.reply_to)
    assert reply.text == BETTER
    await correct(bot, alice, reply, "Pas de réunion.")
    assert reply.text == "Pas de réunion."

    undo = f"undo:{bot.rows(Feedback)[-1].id}"
    stranger = bot.telegram.user("Mallory")
    assert "Only an admin" in (await stranger.press(reply, data=undo))["text"]
    assert "no longer works" in (await stranger.press(await stranger.ask("/help"), data=undo))["text"]


async def test_forget_and_del_take_corrections_with_them(bot, auto_group, alice, bruno):
    reply = await bruno.ask(SOURCE, chat=auto_group)
    wrong = reply.text
    await correct(bot, alice, reply)
    question = await alice.ask("/forget")
    await alice.press(question, "Yes")
    await question.edited()
    assert not bot.files_hold("tombe") and (await bruno.ask(SOURCE, chat=auto_group)).text == wrong

    await correct(bot, bruno, reply)
    bruno.send("/del", reply_to=reply)
    await reply.gone()
    assert (await bruno.ask(SOURCE, chat=auto_group)).text == wrong


async def test_consent_is_asked_once_and_privacy_changes_it(bot, auto_group, alice, bruno):
    reply = await alice.ask(SOURCE, chat=auto_group)
    await alice.press(reply, "👍")
    question = await auto_group.reply()
    assert "quelqu’un d’autre" in (await bruno.press(question, "Yes"))["text"]
    await alice.press(question, "Yes")
    await question.gone()
    assert [person.consents for person in bot.rows(Person)] == [True]

    await alice.press(reply, "👎")
    await alice.press(await alice.ask("/privacy"), "Refuse training")
    await bot.idle()
    assert [person.consents for person in bot.rows(Person)] == [False] and not auto_group.unread


async def test_fix_also_answers_the_buttons_prompt(alice):
    reply = await alice.ask(SOURCE)
    await alice.press(reply, "✏️")
    alice.send(f"/fix {BETTER}", reply_to=await alice.reply())
    assert (await reply.edited()).text == BETTER


async def test_a_like_does_not_train_on_a_corrector_who_has_not_agreed(bot, auto_group, alice, bruno):
    await bruno.press(await bruno.ask("/privacy"), data="train:yes")
    reply = await bruno.ask(SOURCE, chat=auto_group)
    await correct(bot, alice, reply)
    await bruno.press(reply, "👍")
    await bruno.press(await bruno.ask("The house is big.", chat=auto_group), "👍")
    with Session(bot.engine) as session:
        assert [pair.source for pair in training_pairs(session)] == ["The house is big."]


async def test_a_suggestion_is_acknowledged_where_reactions_are_off(telegram, auto_group, alice):
    reply = await alice.ask(SOURCE, chat=auto_group)
    telegram.fail("setMessageReaction", ApiError(400, "REACTION_INVALID"))
    assert "suggestion" in (await telegram.user("Carol").ask(f"/fix {BETTER}", reply_to=reply)).text
