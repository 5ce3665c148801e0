"""Keeps replies in step with what they show: after an edit, a correction or /del."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from telegram import Message

from bot.conversation import history
from bot.conversation.refusal import Refusal
from bot.store import records, replies
from bot.store.tables import Record
from bot.styled import Styled
from bot.telegram import entities, messages, presenting
from bot.telegram.delivery.actions import EraseTraces, Place, Remove, Rewrite
from bot.telegram.handlers import translate
from bot.telegram.turn import Turn

Change = tuple[Sequence[Record], Sequence[Record]]
"""The translations of one request as they were, and as they now are."""


async def follow(turn: Turn, message: Message) -> None:
    """A message was edited: so is each translation of the whole of it."""
    turn.message_id = message.id
    stored = await turn.read(records.of_message, turn.chat.id, message.id)
    changes: list[Change] = []
    for old in presenting.by_request(
        [record for record in stored if record.trigger not in ("quote", "photo")]
    ):
        ask = await _ask_again(turn, message, old[0])
        if ask is None or not _is_unchanged(ask, old[0]):
            changes.append((old, await _retranslate(turn, ask, old)))
    await redraw(turn, changes)


async def delete(turn: Turn, message: Message, argument: Styled) -> None:
    """/del, as a reply to a translation or to its source."""
    target = messages.replied_to(message)
    found = await turn.records_behind(target) if target else []
    if not found:
        raise Refusal("del_usage")
    chosen = [record for record in found if turn.person.id in (record.author_id, record.requester_id)]
    if not chosen and not await turn.is_admin():
        raise Refusal("del_not_yours")
    chosen = chosen or found
    turn.do(EraseTraces())
    await redraw(turn, [(request, []) for request in presenting.by_request(chosen)])
    turn.write(records.remove, [record.id for record in chosen])
    turn.do(Remove(message.id))


async def redraw(turn: Turn, changes: Sequence[Change]) -> None:
    merged: dict[int, list[Change]] = {}
    for old, new in changes:
        ids = [record.id for record in old]
        await turn.services.outbox.sent(turn.chat.id, ids)
        shown = await turn.read(replies.showing, ids)
        if "merged" in shown.values():
            merged.setdefault(min(shown), []).append((old, new))
        elif shown:
            _redraw_alone(turn, list(shown), new)
    for message_id, its_changes in merged.items():
        await _redraw_merged(turn, message_id, its_changes)


def _redraw_alone(turn: Turn, message_ids: Sequence[int], new: Sequence[Record]) -> None:
    sends = presenting.replies(turn, new, _place(new[0])) if new else []
    for message_id, send in zip_longest(message_ids, sends):
        if message_id:
            turn.write(replies.unlink, turn.chat.id, message_id)
        if message_id and send:
            turn.write(replies.link, turn.chat.id, message_id, send.record_ids, "translation")
            turn.do(Rewrite(message_id, send.text, send.keyboard, send.record_ids))
        else:
            turn.do(send or _removal(turn, message_id))


async def _redraw_merged(turn: Turn, message_id: int, changes: Sequence[Change]) -> None:
    gone = {record.id for old, _ in changes for record in old}
    new = [record for _, revised in changes for record in revised]
    shown = await turn.read(replies.shown_in, turn.chat.id, message_id, ["merged"])
    others = [record for record in shown if record.id not in gone]
    turn.write(replies.unlink_records, gone)
    # Without the others' text, a redrawing would wipe their lines: only a removal is worth that.
    can_redraw = all(record.output for record in others)
    if new and can_redraw and entities.fits((whole := _merged(turn, message_id, [*others, *new])).text):
        turn.write(replies.link, turn.chat.id, message_id, [record.id for record in new], "merged")
        turn.do(whole)
        return
    if can_redraw or not new:
        turn.do(_merged(turn, message_id, others) if others else _removal(turn, message_id))
    for request in presenting.by_request(new):
        turn.do(*presenting.replies(turn, request, _place(request[0])))


def _merged(turn: Turn, message_id: int, shown: Sequence[Record]) -> Rewrite:
    return Rewrite(message_id, presenting.merged(turn, shown), record_ids=[record.id for record in shown])


def _removal(turn: Turn, message_id: int) -> Remove:
    return Remove(message_id, instead=turn.text("removed"))


async def _ask_again(turn: Turn, message: Message, old: Record) -> translate.Ask | None:
    """None if the edit left nothing to translate."""
    if old.trigger == "command" and (command := messages.command(message, turn.services.bot)):
        with suppress(Refusal):
            ask = await translate.read_command(turn, message, command.argument)
            return ask if ask.trigger == "command" else None
        return None
    text = messages.content(message)
    return (
        translate.Ask(message, text, old.trigger, old.target_language if old.target_chosen else None)
        if text
        else None
    )


def _is_unchanged(ask: translate.Ask, old: Record) -> bool:
    """Telegram also reports edits that change nothing visible."""
    return ask.text == old.source and ask.to == (old.target_language if old.target_chosen else None)


async def _retranslate(turn: Turn, ask: translate.Ask | None, old: Sequence[Record]) -> list[Record]:
    results = []
    with suppress(Refusal):
        results = await translate.translations(turn, ask) if ask else []
    turn.write(records.remove, [record.id for record in old[len(results) :]])
    if ask is None:
        return []
    origin = replace(
        translate.origin(turn, ask), request_id=old[0].request_id, requester_id=old[0].requester_id
    )
    keep_text = await translate.keeps_text(turn, [origin.requester_id])
    new = [history.revised(was, origin, ask.text, result) for was, result in zip(old, results, strict=False)]
    for record in new:
        turn.write(records.rewrite, record, keep_text)
    if added := [history.new_record(origin, ask.text, result) for result in results[len(old) :]]:
        turn.write(records.add, added, keep_text)
    return new + added


def _place(record: Record) -> Place:
    return Place(record.topic_id, record.message_id)
