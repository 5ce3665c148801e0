import threading

from bot.conversation import models
from bot.store import records
from bot.store.tables import Record
from bot.telegram.handlers import settings


async def choose(person, menu, label):
    edits = menu.edits
    await person.press(menu, label)
    await menu.edited(edits + 1)


async def test_settings_change_the_next_translation_and_survive_a_restart(bot, alice, char_translator):
    menu = await alice.ask("/settings")
    await choose(alice, menu, "vous")
    await choose(alice, menu, "Buttons")
    assert "✓ formal: vous" in menu.buttons
    await bot.restart()
    reply = await alice.ask("Can you help me?")
    assert "vous" in reply.text and not reply.buttons

    await choose(alice, menu, "char")
    await alice.ask("Good morning!")
    assert bot.rows(Record)[-1].model_version == char_translator.version
    await alice.press(menu, "Close")
    await menu.gone()


async def test_a_direction_can_be_fixed(alice):
    menu = await alice.ask("/settings")
    await choose(alice, menu, "English, French")
    assert "from 2 to" in (await alice.press(menu, "✓ French"))["text"]
    await choose(alice, menu, "→ English")
    assert "already in English" in (await alice.ask("The house is very big.")).text
    await choose(alice, menu, "Every way")
    assert "maison" in (await alice.ask("The house is very big.")).text


async def test_history_pages_both_ways(alice):
    assert "No translations" in (await alice.ask("/history")).text
    for number in range(10, 22):
        await alice.ask(f"I have {number} cats.")

    def numbers():
        return [int(line.split()[2]) for line in page.text.splitlines() if line.startswith("I have")]

    page = await alice.ask("/history")
    assert (numbers(), page.buttons) == ([21, 20, 19, 18, 17], ["Older ›"])
    await choose(alice, page, "Older")
    await choose(alice, page, "Older")
    assert (numbers(), page.buttons) == ([11, 10], ["‹ Newer"])
    await choose(alice, page, "Newer")
    assert (numbers(), page.buttons) == ([16, 15, 14, 13, 12], ["‹ Newer", "Older ›"])


async def test_history_is_searched_without_case_or_accents_in_this_chat_only(database_url, alice, bruno):
    await alice.ask("L'école est fermée.")
    await alice.ask("The dog is hungry.")
    await bruno.ask("Mon école est loin.")
    found = (await alice.ask("/history ECOLE")).text
    assert "fermée" in found and "dog" not in found and "loin" not in found
    assert "hungry" in (await alice.ask("/history chien")).text
    for search in ("%", "_", "é" * 200):
        assert "No translation holds" in (await alice.ask(f"/history {search}")).text


async def test_a_model_that_is_slow_to_load_says_so_and_stalls_no_other_chat(
    alice, bruno, char_translator, monkeypatch
):
    menu, compiled = await alice.ask("/settings"), threading.Event()
    monkeypatch.setattr(settings, "PATIENCE", 0.01)
    monkeypatch.setattr(models, "Translator", lambda name: compiled.wait(60) and char_translator)
    assert "preparing" in (await alice.press(menu, "char"))["text"]
    assert "cat" in (await bruno.ask("Le chat est noir.")).text
    compiled.set()
    assert "✓ char" in (await menu.edited()).buttons


async def test_long_searches_stall_no_other_chat(telegram, alice, monkeypatch):
    searching, finished = [], threading.Event()

    def beside(session, chat_id, *_):
        searching.append(chat_id)
        finished.wait(60)
        return []

    monkeypatch.setattr(records, "beside", beside)
    for _ in range(3):
        telegram.user().send("/history zebra")
    await telegram.until(lambda: len(searching) == 3)
    assert "chien" in (await alice.ask("The dog is small.")).text
    finished.set()
