import io

import pytest
from PIL import Image

from bot.store.tables import Record
from tests.fake_telegram import ApiError, entity


async def test_text_is_translated_the_other_way_and_stored(bot, alice, translator):
    message = alice.send("Where is the station?")
    reply = await alice.reply()
    assert (reply.text, reply.reply_to) == (translator.translate(message.text, to="fr").text, message)
    assert reply.buttons == ["👍", "👎", "✏️", "🔀", "🔍"]
    assert "cat" in (await alice.ask("Le chat dort sur le lit.")).text

    first, second = bot.rows(Record)
    assert (first.source.text, first.output.text) == (message.text, reply.text)
    assert (first.source_language, second.source_language) == ("en", "fr")
    assert first.model_version == translator.version


async def test_captions_and_forwards_are_translated(alice):
    alice.send_album(["", "My cat is sleeping.", ""])
    assert "chat" in (await alice.reply()).text
    alice.forward("Le train est en retard.")
    assert "train is" in (await alice.reply()).text


async def test_a_forwarded_command_is_not_obeyed(alice):
    alice.forward("/forget")
    assert not (await alice.reply()).buttons


async def test_formatting_and_links_survive(alice):
    text = "😀 The cat is in the garden. Read the book, then run make all. The doctor is dead."
    styles = [
        entity("bold", text, "cat"),
        entity("text_link", text, "book", url="https://example.org/"),
        entity("code", text, "make all"),
        entity("spoiler", text, "The doctor is dead."),
    ]
    reply = await alice.ask(text, entities=styles)
    assert (reply.spans("bold"), reply.spans("text_link")) == (["chat"], ["livre"])
    assert reply.spans("code") == ["make all"]
    assert "mort" in "".join(reply.spans("spoiler"))
    assert "https://example.org/" in [each.get("url") for each in reply.entities]


async def test_a_long_result_is_split_at_sentence_ends(bot, alice):
    message = alice.send(" ".join(f"I have {number} red apples at home." for number in range(100, 230)))
    first, second = await alice.reply(), await alice.reply()
    assert first.text.endswith(".") and first.text.count(".") + second.text.count(".") == 130
    assert (first.buttons, bool(second.buttons)) == ([], True)

    alice.edit(message, "I have a dog.")
    assert "chien" in (await first.edited()).text and first.buttons
    await second.gone()


async def test_a_target_can_be_named(alice):
    assert "already in French" in (await alice.ask("/tr to:fr Je suis à la maison.")).text
    assert "maison" in (await alice.ask("/translate to:French The house is big.")).text


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("/start", "English, French"),
        ("/help", "/settings"),
        ("/frobnicate", "/help"),
        ("/tr", "as a reply"),
        ("/tr fr", "as a reply"),
        ("/tr to:de Good morning", "tandem models add Helsinki-NLP/opus-mt-en-de"),
        ("/tr to:klingon Good morning", "English, French"),
        ("/languages", "✓ French (fr)"),
        ("/languages German", "tandem models add Helsinki-NLP/opus-mt-de-en"),
        ("Привет, как у тебя дела сегодня?", "does not look like"),
        ("👍 https://example.org", "no words"),
        ("/auto on", "for groups"),
        ("/attention", "no translation"),
        ("/fix better", "Reply to a translation"),
    ],
)
async def test_what_is_not_translated_gets_a_short_answer(bot, alice, text, answer):
    assert answer in (await alice.ask(text)).text
    assert not bot.rows(Record)


async def test_a_sticker_gets_an_answer_in_the_persons_language(telegram, bruno):
    bruno.send_sticker()
    assert "Je ne traduis que" in (await bruno.reply()).text
    assert "Bonjour" in (await telegram.user(language="fr-CA").ask("/start")).text
    assert "Hello" in (await telegram.user(language="ja").ask("/start")).text
    assert "Hello" in (await telegram.user(language=None).ask("/start")).text


async def test_menus_are_published_in_both_languages(telegram, bot):
    from bot.telegram.routing import COMMANDS

    await telegram.until(lambda: len(telegram.menus) == 6)
    calls = telegram.called("setMyCommands")
    assert {call.get("language_code") for call in calls} == {None, "fr"}
    assert {each["command"] for call in calls for each in call["commands"]} <= COMMANDS.keys()


async def test_attention_draws_the_last_translation_or_the_one_replied_to(alice):
    short = await alice.ask("Hello!")
    await alice.ask("The little cat is sleeping in the big garden behind the house.")
    last, chosen = await alice.ask("/attention"), await alice.ask("/attention", reply_to=short)
    await alice.press(short, "🔍")
    assert Image.open(io.BytesIO(last.file.content)).format == "PNG"
    assert last.file.content != chosen.file.content == (await alice.reply()).file.content


async def test_attention_on_a_long_message_stops_at_the_stated_number(bot, alice):
    await alice.ask(" ".join(f"I have {number} cats." for number in range(2, 9)))
    alice.send("/attention")
    await bot.idle()
    assert len(alice.chat.unread) == 5
    assert "Sentence 5 of 7. I draw only the first 5." in alice.chat.unread[-1].text


async def test_a_spoiler_stays_covered_in_pictures_alternatives_and_history(alice):
    text = "You know that the doctor is dead."
    reply = await alice.ask(text, entities=[entity("spoiler", text, "the doctor is dead")])
    assert (await alice.ask("/attention")).request["has_spoiler"]
    await alice.press(reply, "🔀")
    for shown in (await alice.reply(), await alice.ask("/history")):
        assert shown.text.count("mort") == "".join(shown.spans("spoiler")).count("mort") > 0


async def test_alternatives_include_vous(alice):
    reply = await alice.ask("Can you help me?")
    await alice.press(reply, "🔀")
    lines = (await alice.reply()).text.splitlines()[1:]
    assert "vous" in lines[0].lower().partition("(")[0] and lines[0].endswith("(formal: vous)")
    assert f"• {reply.text}" not in lines and len(set(lines)) == len(lines)


async def test_a_link_that_telegram_refuses_does_not_cost_the_translation(telegram, alice):
    text = "Read the book. The doctor is dead."
    styles = [entity("text_link", text, "book", url="https://example.org/"), entity("spoiler", text, "dead")]
    telegram.fail("sendMessage", ApiError(400, "entity URL is invalid"))
    reply = await alice.ask(text, entities=styles)
    assert "livre" in reply.text and reply.spans("spoiler") and not reply.spans("text_link")
