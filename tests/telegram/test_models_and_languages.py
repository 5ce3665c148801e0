import shutil

import pytest

from bot.store.tables import Record
from translator_core import catalogue
from translator_core.runtime.folder import ModelFolder


@pytest.fixture
def german(t5_folder, tandem_home):
    """A model from English to German and Romanian, one way only."""
    shutil.copytree(t5_folder, tandem_home / "models" / "t5-small")
    catalogue.add("t5-small")


async def choose_languages(person, chat, *labels):
    menu = await person.ask("/settings", chat=chat)
    for label in ("🌐", *labels, "Back"):
        edits = menu.edits
        await person.press(menu, label)
        await menu.edited(edits + 1)
    return menu


async def test_the_bot_switches_models_without_dropping_a_message(bot, alice, translator, char_translator):
    with catalogue.installing("other") as draft:
        shutil.copytree(ModelFolder.open("char").path, draft, dirs_exist_ok=True)
    for number in range(2, 22):
        alice.send(f"I have {number} cats.")
    await alice.reply()
    catalogue.use("other")
    alice.send("The house is big.")
    await bot.idle()
    catalogue.rollback()
    alice.send("The house is big.")
    await bot.idle()
    names = [record.model_version.partition("@")[0] for record in bot.rows(Record)]
    assert len(alice.chat.replies) == 22 and (names[0], *names[-2:]) == ("word", "other", "word")


async def test_a_damaged_choice_of_model_does_not_stop_the_bot(alice, tandem_home):
    await alice.ask("The house is big.")
    (tandem_home / "models").mkdir()
    (tandem_home / "models" / "selection.json").write_text("{")
    assert "chien" in (await alice.ask("The dog is small.")).text


async def test_three_languages_get_one_reply_with_a_line_for_each(bot, german, auto_group, alice):
    assert "• German (de)" in (await alice.ask("/languages", chat=auto_group)).text
    await choose_languages(alice, auto_group, "German")
    message = alice.send("The house is big.", chat=auto_group)
    reply = await auto_group.reply()
    french, second = reply.text.splitlines()
    assert french.startswith("FR ") and "maison" in french and second.startswith("DE ") and "Haus" in second

    alice.edit(message, "The dog is small.")
    assert "chien" in (await reply.edited()).text and "Hund" in reply.text
    alice.send("/fix Le chien est vraiment tout petit.", reply_to=reply)
    assert "vraiment" in (await reply.edited(2)).text and "Hund" in reply.text
    await auto_group.reply()
    assert (await alice.ask("Le chat est noir.", chat=auto_group)).spans("bold") == ["EN", "DE"]


async def test_tu_and_vous_are_hidden_without_them_and_a_missing_direction_is_named(german, alice):
    assert "Haus" in (await alice.ask("/tr to:de The house is big.")).text
    menu = await choose_languages(alice, alice.chat, "German", "French")
    assert not any("vous" in label for label in menu.buttons)
    assert "Hund" in (await alice.ask("The dog is small.")).text
    assert "opus-mt-de-en" in (await alice.ask("Ich habe heute leider keine Zeit für dich.")).text
