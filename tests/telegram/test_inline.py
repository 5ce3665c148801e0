from bot.store.tables import InboxRow, Record


def texts(answer):
    return [result["input_message_content"]["message_text"] for result in answer["results"]]


async def test_inline_offers_the_translation_its_variant_and_both(bot, alice):
    answer = await alice.inline("Can you help me?")
    plain, formal, both = texts(answer)
    assert "vous" not in plain and "vous" in formal and both == f"Can you help me?\n{plain}"
    assert answer["is_personal"]
    assert not bot.rows(InboxRow) and not bot.rows(Record) and not bot.files_hold("help me")


async def test_a_variant_that_is_the_same_is_not_offered(alice):
    assert len(texts(await alice.inline("Le chat est noir."))) == 2


async def test_an_empty_query_gets_a_hint(bruno):
    answer = await bruno.inline("")
    assert not answer["results"] and "Tapez" in answer["button"]["text"]


async def test_each_persons_newest_query_wins(alice, bruno):
    typing = [alice.inline("The house is big"[:length]) for length in range(1, 17)]
    other = bruno.inline("Le chat est noir.")
    assert "maison" in texts(await typing[-1])[0] and "cat" in texts(await other)[0]
    assert not any(query.answer for query in typing[:-1])


async def test_a_query_that_cannot_be_translated_says_why(alice):
    assert "that language" in (await alice.inline("to:de Good morning"))["button"]["text"]
    assert "already" in (await alice.inline("to:en The house is big."))["button"]["text"]
