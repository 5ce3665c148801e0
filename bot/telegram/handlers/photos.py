"""Describing a photo: as it comes in private, or anywhere when asked with /describe."""

import json
from dataclasses import replace

from telegram import Document, Message, PhotoSize, Sticker

from bot.conversation import history, photos
from bot.conversation.languages import any_language
from bot.conversation.refusal import Refusal
from bot.store import queues, records
from bot.store.tables import Record
from bot.styled import Styled
from bot.telegram import entities, messages, presenting
from bot.telegram.delivery.actions import Place, SendPhoto
from bot.telegram.handlers import translate
from bot.telegram.turn import Turn
from translator_core.captioning.photo import KEPT_SIDE, SUFFIXES

File = PhotoSize | Document | Sticker


async def comes_alone(turn: Turn, message: Message) -> bool:
    """Describe it if it is a photo in private with no caption, of its own or of its album."""
    if message.caption and message.media_group_id:
        turn.services.captioned_albums.append(message.media_group_id)
    file = _file(message)
    if turn.in_group or message.caption or file is None or not _is_a_picture(file):
        return False
    if message.media_group_id and await _has_a_caption(turn, message.media_group_id):
        return False
    await _describe(turn, message, file, None)
    return True


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    """`/describe` or `/describe fr`, as a photo's caption or as a reply to one."""
    source = message if _file(message) else messages.replied_to(message)
    if source is None or (file := _file(source)) is None:
        raise Refusal("describe_usage")
    installed = (await turn.conversation.translator(turn.chat)).languages
    await _describe(turn, source, file, any_language(argument.text, installed))


async def send_overlay(turn: Turn, record: Record) -> None:
    if record.photo_file is None:
        raise Refusal("text_not_kept")
    async with turn.services.photos.places:
        png = await turn.services.photos.overlay(record, await _download(turn, record.photo_file))
    place, spoiler = Place(turn.topic_id, turn.message_id), history.texts(record)[0].has_spoiler
    turn.do(
        SendPhoto(png, turn.text("attention_caption"), place, spoiler, turn.text("no_photos"), private=True)
    )


async def _describe(turn: Turn, source: Message, file: File, to: str | None) -> None:
    mark = entities.marked(photos.MARK, "spoiler") if source.has_media_spoiler else Styled(photos.MARK)
    origin = translate.origin(turn, translate.Ask(source, mark, "photo", to))
    place = Place(turn.topic_id, source.id)
    try:
        photos.check_size(file.file_size or 0)
        async with turn.services.photos.places:
            data = await _download(turn, file.file_id)
            described = await turn.services.photos.describe(turn.chat, origin, data, mark, to)
    except Refusal as refusal:  # In an album, it must be plain which photo is meant.
        turn.send(turn.text(refusal.key, **refusal.values), place=place)
        return
    made = [replace(record, photo_file=file.file_id) for record in described]
    turn.write(records.add, made, await translate.keeps_text(turn, [origin.author_id]))
    turn.do(*presenting.replies(turn, made, place))


async def _has_a_caption(turn: Turn, album: str) -> bool:
    """An album comes as a message for each photo, and any one of them can hold the caption."""
    waiting = (json.loads(it).get("message", {}) for it in await turn.read(queues.waiting_updates, album))
    return album in turn.services.captioned_albums or any(
        it.get("media_group_id") == album and "caption" in it for it in waiting
    )


async def _download(turn: Turn, file_id: str) -> bytes:
    if (data := await messages.download(turn.services.bot, file_id)) is None:
        raise Refusal("no_download")
    return data


def _file(message: Message) -> File | None:
    """Of a photo's sizes, the smallest that is large enough."""
    sizes = sorted(message.photo, key=lambda size: size.width)
    enough = [size for size in sizes if min(size.width, size.height) >= KEPT_SIDE] or sizes[-1:]
    return enough[0] if enough else message.document or message.sticker


def _is_a_picture(file: File) -> bool:
    if not isinstance(file, Document):
        return isinstance(file, PhotoSize)
    name = (file.file_name or "").lower()
    return (file.mime_type or "").startswith("image/") or name.endswith(SUFFIXES)
