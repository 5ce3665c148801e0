"""Ratings and corrections."""

from telegram import Message

from bot.conversation import history
from bot.conversation.refusal import Refusal
from bot.operations.metrics import RATINGS
from bot.store import feedback, replies
from bot.store.tables import FeedbackKind, Record
from bot.styled import Styled, join
from bot.telegram import entities, messages
from bot.telegram.delivery.actions import Place, React, Remove, Send
from bot.telegram.handlers import translate
from bot.telegram.turn import Turn


async def rate(turn: Turn, record_id: str, rating: FeedbackKind) -> None:
    turn.write(feedback.rate, await turn.record(record_id), turn.person.id, rating)
    turn.say(f"rated_{rating}")
    RATINGS.labels(rating).inc()


async def ask_for_correction(turn: Turn, record_id: str) -> None:
    """The prompt names the person, so that the reply box opens for them alone."""
    assert turn.query
    record, user = await turn.record(record_id), turn.query.from_user
    history.texts(record)
    name = entities.marked(user.first_name, "text_mention", user=user.to_dict())
    text = join([name, turn.text("fix_prompt")], ", ")
    turn.do(Send(text, Place(turn.topic_id, turn.message_id), record_ids=[record.id], role="prompt"))


async def answers_prompt(turn: Turn, message: Message) -> bool:
    """Take the message as a correction if it replies to a prompt for one."""
    prompt, text = messages.replied_to(message), messages.content(message)
    if not (prompt and text and messages.is_from(prompt, turn.services.bot)):
        return False
    await turn.services.outbox.settled(turn.chat.id)
    found = await turn.read(replies.shown_in, turn.chat.id, prompt.id, ["prompt"])
    if found:
        await _correct(turn, message, found[0], text)
        turn.write(replies.unlink, turn.chat.id, prompt.id)
        turn.do(Remove(prompt.id))
    return bool(found)


async def fix(turn: Turn, message: Message, correction: Styled) -> None:
    target = messages.replied_to(message)
    found = await turn.records_behind(target) if target and correction.text else []
    if not found:
        raise Refusal("fix_usage")
    await _correct(turn, message, await _meant(turn, found, correction), correction)


async def _meant(turn: Turn, found: list[Record], correction: Styled) -> Record:
    """In a merged reply, the person's own line; among several languages, that of the correction."""
    if len({record.message_id for record in found}) > 1:
        found = [record for record in found if record.author_id == turn.person.id]
        if len({record.message_id for record in found}) != 1:
            raise Refusal("reply_to_original")
    if len({record.target_language for record in found}) > 1:
        translator = await turn.conversation.translator(turn.chat)
        language = await turn.conversation.inference.slowly(lambda: translator.detect(correction.text))
        found = [record for record in found if record.target_language == language]
        if not found:
            raise Refusal("fix_which_language")
    return found[-1]


async def _correct(turn: Turn, message: Message, record: Record, correction: Styled) -> None:
    history.texts(record)
    if not await translate.keeps_text(turn, [record.author_id]):
        raise Refusal("text_not_kept")
    turn.write(feedback.correct, record, turn.person.id, correction)
    RATINGS.labels("correction").inc()
    if turn.in_group:
        turn.do(React(message.id, "👍"))
    else:
        turn.say("fixed")
