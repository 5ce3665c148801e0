from bot.store.tables import Record, Reply


async def test_an_edit_edits_the_translation_also_after_a_restart(database_url, bot, alice):
    message = alice.send("The house is big.")
    reply = await alice.reply()
    await bot.restart()
    alice.edit(message, "The dog is small.")
    assert "chien" in (await reply.edited()).text and reply.buttons
    assert [record.source.text for record in bot.rows(Record)] == ["The dog is small."]


async def test_an_edit_can_come_before_the_reply_is_sent(bot, alice):
    alice.edit(alice.send("The house is big."), "The dog is small.")
    await bot.idle()
    [reply] = alice.chat.replies
    assert "chien" in reply.text


async def test_an_edit_that_changes_nothing_does_nothing(bot, telegram, alice):
    message = alice.send("The house is big.")
    alice.edit(message, message.text)
    await bot.idle()
    assert not telegram.called("editMessageText") and len(alice.chat.replies) == 1


async def test_edits_reach_captions_and_every_form_of_tr(bot, group, alice, bruno):
    photo = alice.send_photo("The house is big.", chat=group)
    first, second = await bruno.ask("/tr", reply_to=photo), await alice.ask("/tr fr", reply_to=photo)
    command = bruno.send("/tr Le chat est noir.", chat=group)
    third = await group.reply()
    alice.edit(photo, "The dog is small.")
    bruno.edit(command, "/tr Le chat est blanc.")
    await bot.idle()
    assert "chien" in first.text and "chien" in second.text and "white" in third.text


async def test_an_edit_that_leaves_nothing_to_translate_removes_the_translation(bot, auto_group, alice):
    message = alice.send("The house is big.", chat=auto_group)
    reply = await auto_group.reply()
    alice.edit(message, "👍")
    await reply.gone()
    assert not bot.rows(Record)


async def test_a_reply_that_someone_deleted_is_forgotten(bot, alice):
    message = alice.send("The house is big.")
    (await alice.reply()).delete()
    alice.edit(message, "The dog is small.")
    await bot.idle()
    assert not bot.rows(Reply) and not alice.chat.unread


async def test_del_is_for_the_author_or_an_admin(bot, telegram, auto_group, alice, bruno):
    message = bruno.send("Le rhinocéros est gris.", chat=auto_group)
    own, other = await auto_group.reply(), await bruno.ask("Le chat est noir.", chat=auto_group)
    assert "Only its author" in (await telegram.user("Carol").ask("/del", reply_to=own)).text
    bruno.send("/del", reply_to=own)
    await own.gone()
    assert not bot.files_hold("rhinocéros")
    alice.send("/del", reply_to=other.reply_to)
    await other.gone()

    bruno.edit(message, "Le rhinocéros est blanc.")
    await bot.idle()
    assert not bot.rows(Record) and not auto_group.unread


async def test_a_translation_too_old_to_delete_is_overwritten(telegram, auto_group, alice):
    reply = await alice.ask("The house is big.", chat=auto_group)
    reply.data["date"] -= 49 * 3600
    alice.send("/del", reply_to=reply)
    assert ((await reply.edited()).text, reply.buttons) == ("(translation removed)", [])
