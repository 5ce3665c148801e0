import json
import math

import pytest
from sqlalchemy import update

from bot.store.tables import Chat, Feedback, OutboxRow, Record
from tests.fake_telegram import too_many_requests


async def turn_history_off(person, label="Turn my history off", **how):
    await person.press(await person.ask("/privacy", **how), label)


async def forget(person, **how):
    question = await person.ask("/forget", **how)
    await person.press(question, data=question.keyboard[0][0]["callback_data"])
    return await question.edited()


async def test_with_history_off_only_ids_are_kept_and_features_say_so(bot, telegram, alice):
    await turn_history_off(alice)
    message = alice.send("The rhinoceros is grey.")
    reply = await alice.reply()
    assert "Thanks" in (await alice.press(reply, "👍"))["text"]
    for label in ("✏️", "🔀", "🔍"):
        assert "history is off" in (await alice.press(reply, label))["text"]
    assert "May I also learn" in (await alice.reply()).text
    for command in ("/attention", "/fix Le rhinocéros est tout gris.", "/history"):
        assert "history is off" in (await alice.ask(command, reply_to=reply)).text.lower()
    alice.edit(message, "The rhinoceros is white.")
    assert "blanc" in (await reply.edited()).text

    [record] = bot.rows(Record)
    assert record.message_id == message.id and record.author_name is None
    await telegram.until(lambda: not bot.files_hold("rhinoc"), "the text to leave the files")


async def test_an_authors_choice_holds_when_someone_else_asks(bot, group, alice, bruno):
    await turn_history_off(alice)
    await bruno.ask("/tr", reply_to=alice.send("The house is big.", chat=group))
    assert bot.rows(Record)[0].source is None


async def test_only_an_admin_turns_off_a_groups_history(bot, auto_group, alice, bruno):
    await turn_history_off(bruno, "Désactiver l’historique du groupe", chat=auto_group)
    await bruno.ask("Le chat est noir.", chat=auto_group)
    await turn_history_off(alice, "Turn the group's history off", chat=auto_group)
    await bruno.ask("Le chat est blanc.", chat=auto_group)
    assert [record.source is None for record in bot.rows(Record)] == [False, True]


async def test_export_holds_ones_own_data_and_is_private(auto_group, alice, bruno):
    await bruno.ask("Le chat est noir.", chat=auto_group)
    await alice.ask("The house is big.", chat=auto_group)
    await alice.ask("The dog is small.")
    refusal = await alice.ask("/export", chat=auto_group)
    assert refusal.file is None and "in private" in refusal.text
    data = json.loads((await alice.ask("/export")).file.content)
    assert [each["source"] for each in data["translations"]] == ["The house is big.", "The dog is small."]


async def test_forget_erases_what_one_wrote_or_asked_for_from_the_files(bot, group, alice, bruno):
    await alice.ask("The rhinoceros is grey.")
    await alice.ask("/tr", reply_to=bruno.send("La girafe est grande.", chat=group))
    wrote = await bruno.ask("/tr", reply_to=alice.send("The hippopotamus is big.", chat=group))
    await bruno.press(wrote, "👎")
    await alice.ask("/glossary add orangutan = orang-outan")
    kept = await bruno.ask("Le crocodile est vert.")
    await bot.idle()
    assert all(map(bot.files_hold, ["rhinoceros", "girafe", "hippopotamus"]))

    assert "cannot untrain" in (await forget(alice)).text
    assert not any(map(bot.files_hold, ["rhinoceros", "girafe", "hippopotamus", "orangutan", "Alice"]))
    assert [record.output.text for record in bot.rows(Record)] == [kept.text] and not bot.rows(Feedback)
    assert "plus conservée" in (await bruno.press(wrote, "👍"))["text"]


async def test_forget_needs_the_askers_own_confirmation(database_url, bot, auto_group, alice, bruno):
    await alice.ask("The house is big.", chat=auto_group)
    await bruno.ask("Le chat est noir.", chat=auto_group)
    question = await alice.ask("/forget", chat=auto_group)
    assert "quelqu’un d’autre" in (await bruno.press(question, "Yes"))["text"]
    await alice.press(question, "Cancel")
    assert len(bot.rows(Record)) == 2
    await forget(alice, chat=auto_group)
    assert [record.author_id for record in bot.rows(Record)] == [bruno.id]


async def test_old_translations_are_erased_after_the_retention_period(bot, telegram, alice):
    await alice.ask("The rhinoceros is grey.")
    await bot.idle()
    with bot.engine.connect() as connection:
        connection.execute(update(Record).values(created_at=Record.created_at - 31 * 24 * 3600))
        connection.commit()
    await alice.ask("The dog is small.")
    await bot.restart(retention_days=30)
    await telegram.until(lambda: not bot.files_hold("rhinoceros"), "the old translation to go")
    assert len(bot.rows(Record)) == 1
    assert "after 30 days" in (await alice.ask("/privacy")).text


async def test_allow_lists(bot, telegram, alice, bruno):
    listed = telegram.group([alice], [bruno], kind="group", privacy=False)
    unlisted = telegram.group([alice], privacy=False)
    await bot.restart(allowed_users={alice.id}, allowed_chats={listed.id})
    alice.send("/tr The house is big.", chat=unlisted)
    assert "maison" in (await alice.ask("The house is big.")).text
    assert str(bruno.id) in (await bruno.ask("Le chat est noir.")).text
    assert not (await bruno.inline("Le chat est noir."))["results"]
    assert "cat" in (await bruno.ask("/tr Le chat est noir.", chat=listed.migrate(by=alice))).text
    assert b"Le chat" in (await bruno.ask("/export")).file.content
    assert not unlisted.replies and len(bot.rows(Record)) == 2


@pytest.mark.parametrize(
    "data", ["rate:{}:up", "fix:{}", "alternatives:{}", "attention:{}", "h:>:0:", "h:<:{}:"]
)
async def test_a_forged_button_does_not_reach_another_chat(bot, telegram, alice, data):
    await alice.ask("The rhinoceros is grey.")
    mallory = telegram.user("Mallory")
    own = await mallory.ask("/help")
    await mallory.press(own, data=data.format(bot.rows(Record)[0].id + data.startswith("h")))
    await bot.idle()
    assert "rhinoc" not in own.text and not mallory.chat.unread and not bot.rows(Feedback)


async def test_nonsense_from_a_button_changes_nothing(bot, alice):
    menu = await alice.ask("/settings")
    for data in ("x", "rate:" + "9" * 40 + ":up", "set:model:../../etc", "set:auto:on", "set:target:zz"):
        assert "no longer works" in (await alice.press(menu, data=data))["text"]
    assert not bot.rows(Chat)


async def test_export_leaves_out_the_messages_of_others_that_one_judged(bot, auto_group, alice, bruno):
    alice.send("/fix The cat is jet black.", reply_to=await bruno.ask("Le chat est noir.", chat=auto_group))
    await bot.idle()
    [given] = json.loads((await alice.ask("/export")).file.content)["feedback"]
    assert (given["source"], given["output"], given["correction"]) == (None, None, "The cat is jet black.")


async def test_forget_takes_a_correction_out_of_other_peoples_feedback(
    database_url, bot, auto_group, alice, bruno
):
    reply = await bruno.ask("Le chat est noir.", chat=auto_group)
    alice.send("/fix The rhinoceros is black.", reply_to=reply)
    await bruno.press(await reply.edited(), "👍")
    bruno.send("/fix The cat is jet black.", reply_to=reply)
    await bot.idle()
    await forget(alice)
    assert [each.correction.text for each in bot.rows(Feedback)] == ["The cat is jet black."]
    assert not bot.files_hold("rhinoceros")


async def test_forget_withdraws_waiting_translations_but_no_removal(bot, telegram, group, alice, bruno):
    spam = await bruno.ask("/tr Le chat est noir.", chat=group)
    telegram.fail("sendMessage", too_many_requests(1), times=math.inf, chat=group)
    bruno.send("/tr", reply_to=alice.send("The rhinoceros is grey.", chat=group))
    bruno.send("/tr Le chien est petit.", chat=group)
    alice.send("/del", reply_to=spam)
    await telegram.until(lambda: any(b"Remove" in row.payload for row in bot.rows(OutboxRow)))
    await forget(alice)
    assert not bot.files_hold("rhinoc")
    telegram.faults.orders.clear()
    await spam.gone()
    assert ["dog" in reply.text for reply in group.unread] == [True]


async def test_a_translation_of_a_translation_does_not_outlive_forget(bot, auto_group, alice, bruno):
    reply = await alice.ask("The crocodile is green.", chat=auto_group)
    assert "crocodile" in (await bruno.ask("/tr", reply_to=reply)).text
    await forget(alice)
    assert not bot.files_hold("crocodile")
