from bot.conversation.glossary import LARGEST_FILE, MOST_TERMS


async def test_terms_are_added_listed_and_removed_for_one_chat(database_url, alice, bruno):
    await alice.ask("/glossary add standup = réunion")
    assert "point quotidien" in (await alice.ask("/glossary add Standup = point quotidien")).text
    await alice.ask("/glossary add garden")
    assert "le point quotidien" in (await alice.ask("I missed the standup.")).text
    assert "garden" in (await alice.ask("The cat is in the garden.")).text
    assert "point quotidien" in str((await alice.inline("I missed the standup."))["results"])
    assert "point quotidien" not in (await bruno.ask("I missed the standup.")).text

    listing = (await alice.ask("/glossary")).text
    assert listing.startswith("Standup = point quotidien\ngarden (left untranslated)\n\n")
    assert "not in the glossary" in (await alice.ask("/glossary remove dog")).text
    await alice.ask("/glossary remove GARDEN")
    assert "jardin" in (await alice.ask("The cat is in the garden.")).text


async def test_a_glossary_goes_from_chat_to_chat_as_csv(alice, bruno):
    rows = ["Term;Translation", *(f"widget{number};bidule{number}" for number in range(30)), "=cmd;été"]
    alice.send_document("terms.csv", "\r\n".join(rows).encode("utf-16"), "/glossary import")
    assert "31 terms" in (await alice.reply()).text
    exported = (await alice.ask("/glossary export")).file.content
    assert "'=cmd,été" in exported.decode()

    file = bruno.send_document("glossary.csv", exported)
    await bruno.reply()
    await bruno.ask("/glossary import", reply_to=file)
    listing = await bruno.ask("/glossary list")
    await bruno.press(listing, "›")
    assert "\n=cmd = été\n" in (await listing.edited()).text


async def test_bad_input_is_explained_and_changes_nothing(telegram, alice):
    too_many = "\n".join(f"a{number},b" for number in range(MOST_TERMS + 1)).encode()
    for content, reason in [(b"x" * (LARGEST_FILE + 1), "too big"), (b"", "no terms"), (too_many, "at most")]:
        alice.send_document("terms.csv", content, "/glossary import")
        assert reason in (await alice.reply()).text
    assert "needs a letter" in (await alice.ask("/glossary add = x")).text
    assert "add standup" in (await alice.ask("/glossary import")).text
    assert "empty" in (await alice.ask("/glossary export")).text
    assert len(telegram.called("getFile")) == 2


async def test_a_groups_glossary_is_its_admins_and_follows_it(telegram, alice):
    member = telegram.user("Carol")
    group = telegram.group([alice], [member], kind="group", privacy=False)
    assert "Only an admin" in (await member.ask("/glossary add standup = sieste", chat=group)).text
    await alice.ask("/glossary add standup = point quotidien", chat=group)
    assert (
        "point quotidien" in (await member.ask("/tr I missed the standup.", chat=group.migrate(alice))).text
    )
