from bot.store.tables import Record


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
