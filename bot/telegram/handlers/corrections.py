"""Correcting a translation, and /corrections to list, accept and undo."""

from telegram import Message

from bot.conversation import corrections, history
from bot.conversation.refusal import Refusal
from bot.operations.metrics import RATINGS
from bot.store import feedback, records, replies
from bot.store.tables import Feedback, Record
from bot.styled import Styled, join
from bot.telegram import entities, messages
from bot.telegram.delivery.actions import Place, React, Remove, Send
from bot.telegram.handlers import edits, ratings, translate
from bot.telegram.turn import Turn

PAGE = 5
EXCERPT = 120


async def fix(turn: Turn, message: Message, correction: Styled) -> None:
    target = messages.replied_to(message)
    found = await turn.records_behind(target) if target and correction.text else []
    if not found:
        raise Refusal("fix_usage")
    await _correct(turn, message, await _meant(turn, found, correction), correction)


async def prompt(turn: Turn, record_id: str) -> None:
    """The ✏️ button. The prompt names the person, so that the reply box opens for them alone."""
    assert turn.query
    record, user = await turn.record(record_id), turn.query.from_user
    await _require_text(turn, record)
    ids = [each.id for each in await _with_its_languages(turn, record)]
    name = entities.marked(user.first_name, "text_mention", user=user.to_dict())
    text = join([name, turn.text("fix_prompt")], ", ")
    turn.do(Send(text, Place(turn.topic_id, turn.message_id), record_ids=ids, role="prompt"))


async def answers_prompt(turn: Turn, message: Message) -> bool:
    """Take the message as a correction if it replies to a prompt for one."""
    asked, text = messages.replied_to(message), messages.content(message)
    if not (asked and text and messages.is_from(asked, turn.services.bot)):
        return False
    await turn.services.outbox.settled(turn.chat.id)
    found = await turn.read(replies.shown_in, turn.chat.id, asked.id, ["prompt"])
    if found:
        await _correct(turn, message, await _meant(turn, found, text), text)
        turn.write(replies.unlink, turn.chat.id, asked.id)
        turn.do(Remove(asked.id))
    return bool(found)


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    await page(turn, str(history.NEWEST))


async def page(turn: Turn, before: str) -> None:
    """The list quotes old messages, so like /history it is whole only for admins: others see their own."""
    person_id = None if await turn.is_admin() else turn.person.id
    found = await turn.read(feedback.corrections_before, turn.chat.id, person_id, int(before), PAGE + 1)
    shown = list(enumerate(found[:PAGE], 1))
    keyboard = [
        [(f"↩️ {number}", f"undo:{it.id}") for number, it in shown],
        [(f"✅ {number}", f"accept:{it.id}") for number, it in shown if not it.applied],
        [(turn.text("older"), f"corrections:{found[PAGE - 1].id}")] if len(found) > PAGE else [],
    ]
    heading = turn.text("corrections" if found else "corrections_empty")
    turn.show(join([heading, *(_entry(turn, number, it) for number, it in shown)], "\n\n"), keyboard)


async def undo(turn: Turn, correction_id: str) -> None:
    correction, record = await _find(turn, correction_id)
    if turn.person.id not in (correction.person_id, record.author_id):
        await turn.require_admin()
    if restored := await turn.read(corrections.without, correction):
        await _redraw(turn, restored)
    turn.write(corrections.undo, turn.chat.id, correction.id)
    _report(turn, "undone")


async def accept(turn: Turn, correction_id: str) -> None:
    correction, record = await _find(turn, correction_id)
    if turn.person.id != record.author_id:
        await turn.require_admin()
    if not correction.applied and record.source == correction.source:
        await _redraw(turn, history.corrected(record, correction.correction))
    turn.write(corrections.apply, turn.chat.id, correction.id)
    _report(turn, "accepted")


async def _correct(turn: Turn, message: Message, record: Record, text: Styled) -> None:
    await _require_text(turn, record)
    applied = turn.person.id == record.author_id or await turn.is_admin()
    turn.write(corrections.correct, record, turn.person.id, text, applied)
    if applied:
        await _redraw(turn, history.corrected(record, text))
    if not turn.in_group:
        turn.say("photo_fixed" if record.trigger == "photo" else "fixed")
    elif applied:
        turn.do(React(message.id, "👍"))
    else:
        turn.do(React(message.id, "✍", instead=Send(Styled(turn.text("suggested")), turn.place)))
    RATINGS.labels("correction").inc()
    ratings.ask_consent(turn)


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


async def _require_text(turn: Turn, record: Record) -> None:
    if record.source is None or not await translate.keeps_text(turn, [record.author_id]):
        raise Refusal("text_not_kept")


async def _with_its_languages(turn: Turn, record: Record) -> list[Record]:
    """Its reply may also hold the message's other languages."""
    if not record.message_id:
        return [record]
    stored = await turn.read(records.of_message, turn.chat.id, record.message_id)
    return [each for each in stored if each.request_id == record.request_id]


async def _redraw(turn: Turn, changed: Record) -> None:
    old = await _with_its_languages(turn, changed)
    await edits.redraw(turn, [(old, [changed if record.id == changed.id else record for record in old])])


async def _find(turn: Turn, correction_id: str) -> tuple[Feedback, Record]:
    correction = await turn.read(feedback.correction, turn.chat.id, int(correction_id))
    if correction is None:
        raise Refusal("button_expired")
    return correction, await turn.record(str(correction.record_id))


def _report(turn: Turn, key: str) -> None:
    turn.show(turn.text(key), [[(turn.text("back"), f"corrections:{history.NEWEST}")]])


def _entry(turn: Turn, number: int, correction: Feedback) -> Styled:
    assert correction.source and correction.correction  # A correction is taken only with its text.
    label = f"{number}. " if correction.applied else f"{number}. {turn.text('suggestion')} "
    return join([label, correction.source.shorten(EXCERPT), "\n→ ", correction.correction.shorten(EXCERPT)])
