"""A closer look at a translation: its attention pictures, and other ways to put it."""

from telegram import Message

from bot.conversation import history
from bot.conversation.conversation import Picture
from bot.conversation.refusal import Refusal
from bot.store import records
from bot.store.tables import Record
from bot.styled import Styled, join
from bot.telegram import entities, messages
from bot.telegram.delivery.actions import Place, SendPhoto
from bot.telegram.handlers import photos
from bot.telegram.turn import Turn


async def attention_command(turn: Turn, message: Message, argument: Styled) -> None:
    """For the message replied to, or else the last translation if it is the person's own."""
    if target := messages.replied_to(message):
        found = await turn.records_behind(target)
        if len({record.message_id for record in found}) > 1:
            raise Refusal("reply_to_original")
        record = found[-1] if found else None
    else:
        record = await turn.read(records.latest, turn.chat.id, turn.topic_id)
        # Someone else's may have been deleted from the group, which Telegram does not report.
        if record and turn.person.id not in (record.author_id, record.requester_id):
            record = None
    if record is None:
        raise Refusal("attention_usage")
    await _send_pictures(turn, record)


async def attention_button(turn: Turn, record_id: str) -> None:
    await _send_pictures(turn, await turn.record(record_id))


async def alternatives(turn: Turn, record_id: str) -> None:
    record = await turn.record(record_id)
    lines: list[Styled] = [entities.marked(turn.text("alternatives"), "bold")]
    for each in await turn.conversation.alternatives(turn.chat, record):
        label = [entities.marked(f" ({turn.text(each.formality)})", "italic")] if each.formality else []
        lines.append(join(["• ", each.text, *label]))
    turn.send(join(lines, "\n"), place=Place(turn.topic_id, turn.message_id))


async def _send_pictures(turn: Turn, record: Record) -> None:
    if record.trigger == "photo":
        await photos.send_overlay(turn, record)
        return
    pictures = await turn.conversation.pictures(record)
    spoiler = history.texts(record)[0].has_spoiler
    place = Place(turn.topic_id, turn.message_id)
    for picture in pictures:
        instead = turn.text("no_photos") if picture is pictures[0] else None
        turn.do(SendPhoto(picture.png, _caption(turn, picture, len(pictures)), place, spoiler, instead))


def _caption(turn: Turn, picture: Picture, drawn: int) -> str:
    lines = []
    if picture.sentences > 1:
        lines.append(turn.text("sentence_of", number=picture.sentence, total=picture.sentences))
    if picture.sentence == 1:
        lines.append(turn.text("attention_caption"))
    if picture.sentence == drawn < picture.sentences:
        lines.append(turn.text("attention_limit", limit=drawn))
    return " ".join(lines)
