import asyncio
import base64
import io
import threading

import pytest
from PIL import Image
from sqlalchemy.orm import Session

from bot.store import review
from bot.store.tables import Feedback, OutboxRow, Record
from tests.fake_telegram.errors import ApiError
from tests.fake_telegram.faults import Fault
from tests.photos import encoded, menu, portrait
from translator_core.captioning.captioner import Captioner

pytestmark = pytest.mark.usefixtures("captioner")  # compiled before anyone waits for it

PHOTO = portrait()


async def described(person, content=PHOTO, **how):
    return await person.send_photo(content=content, **how).chat.reply()


def lines(reply):
    """The heading, and the caption in each language."""
    heading, *rest = reply.text.split("\n")
    return heading, dict(line.split(" ", 1) for line in rest)


async def test_a_photo_is_described_as_a_guess_in_both_languages(alice, bruno):
    heading, captions = lines(await described(alice))
    assert heading == "My guess:" and list(captions) == ["EN", "FR"]
    assert "man" in captions["EN"] and ("homme" in captions["FR"] or "femme" in captions["FR"])
    bruno.send_document("IMG_1.WEBP", encoded(Image.open(io.BytesIO(PHOTO)), "WEBP", lossless=True))
    assert lines(await bruno.reply())[0] == "Je crois voir :"


async def test_each_photo_of_an_album_gets_its_own_answer(alice):
    album = [alice.send_photo(content=it, media_group_id="7") for it in (PHOTO, menu(), PHOTO[:3000])]
    for photo, answer in zip(album, ["My guess", "I can't tell", "damaged"], strict=True):
        reply = await alice.reply()
        assert answer in reply.text and reply.request["reply_parameters"]["message_id"] == photo.id


async def test_a_group_has_to_ask(auto_group, alice, bruno, bot):
    photo = bruno.send_photo(content=PHOTO, chat=auto_group)
    await bot.idle()
    assert not auto_group.unread
    assert list(lines(await alice.ask("/describe", reply_to=photo))[1]) == ["EN", "FR"]
    assert "Un" in (await described(alice, caption="/describe fr", chat=auto_group)).text.split("\n")[1][:2]
    assert "as a reply to a photo" in (await alice.ask("/describe", chat=auto_group)).text


async def test_bad_files_are_refused_and_a_heavy_one_is_not_even_fetched(alice, telegram):
    for content, answer in [(b"%PDF-1.7", "not a JPEG"), (bytes(20_000_001), "20 MB")]:
        alice.send_document("photo.jpg", content)
        assert answer in (await alice.reply()).text
    alice.send_document("notes.pdf", b"%PDF-1.7")
    assert "only translate text" in (await alice.reply()).text


async def test_the_overlay_is_sent_without_the_photo_ever_being_stored(alice, bot, telegram):
    reply = await described(alice, has_media_spoiler=True)
    assert [it["type"] for it in reply.data["entities"]].count("spoiler") == 2
    await bot.restart()
    telegram.fail("sendPhoto", Fault.BAD_GATEWAY)
    await alice.press(reply, "🔍")
    assert not bot.rows(OutboxRow)
    overlay = await alice.reply()
    assert Image.open(io.BytesIO(overlay.file.content)).width == 1280 and overlay.request["has_spoiler"]
    for picture in (PHOTO, overlay.file.content):
        assert not bot.files_hold(base64.b64encode(picture[3000:3030]).decode())
    telegram.fail("getFile", ApiError(400, "wrong file_id or the file is temporarily unavailable"))
    assert "did not give me" in (await alice.press(reply, "🔍"))["text"]


async def test_a_caption_is_rated_and_corrected_for_that_photo_but_never_trains_the_translator(alice, bot):
    reply = await described(alice)
    english = lines(reply)[1]["EN"]
    await alice.press(reply, "👍")
    await alice.press(await alice.reply(), "Yes")
    await alice.press(reply, "✏️")
    better = "Une amirale pose devant un drapeau."
    assert "describe that photo" in (await alice.ask(better, reply_to=await alice.reply())).text
    await bot.idle()
    assert lines(reply)[1] == lines(await described(alice))[1] == {"EN": english, "FR": better}
    other = encoded(Image.open(io.BytesIO(PHOTO)), "PNG")
    assert better not in (await described(alice, other)).text
    assert sorted(it.kind for it in bot.rows(Feedback)) == ["correction", "up"]
    with Session(bot.engine) as session:
        assert not review.training_pairs(session)


async def test_editing_the_photos_message_leaves_its_description(alice, bot):
    photo = alice.send_photo(content=PHOTO)
    before = (reply := await alice.reply()).text
    alice.edit(photo, "My aunt")
    await bot.idle()
    assert reply.text == before and not reply.deleted


async def test_with_history_off_nothing_of_the_photo_is_kept(alice, bot):
    await alice.press(await alice.ask("/privacy"), "Turn my history off")
    reply = await described(alice)
    assert "not kept" in (await alice.press(reply, "🔍"))["text"]
    assert {getattr(record, name) for record in bot.rows(Record) for name in Record.TEXTS} == {None}


async def test_translation_elsewhere_does_not_wait_for_a_photo(alice, bruno, monkeypatch):
    started, finish, describe = threading.Event(), threading.Event(), Captioner.describe

    def slowly(*arguments):
        started.set()
        finish.wait(120)
        return describe(*arguments)

    monkeypatch.setattr(Captioner, "describe", slowly)
    alice.send_photo(content=PHOTO)
    assert await asyncio.to_thread(started.wait, 120)
    assert "Merci" in (await bruno.ask("Thank you. " * 50)).text and not alice.chat.unread
    finish.set()
    assert "My guess" in (await alice.reply()).text


async def test_without_its_model_the_bot_says_so_and_tries_again_later(alice, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("TANDEM_CAPTION_MODEL", str(tmp_path))
        assert "can't describe photos" in (await described(alice)).text
    assert "My guess" in (await described(alice)).text
