"""Lets one call do the work of several, so that a busy group does not fall behind."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from bot.styled import Styled, join
from bot.telegram import entities
from bot.telegram.delivery.actions import Action, Place, Rewrite, Send, SendPhoto


def next_action(waiting: Sequence[Action], crowded: bool) -> tuple[Action, list[int]]:
    """What to do next in a chat, and the positions of the waiting actions that it settles."""
    first = waiting[0]
    if crowded and isinstance(first, Send) and first.line:
        return _merge(first, waiting)
    if crowded and isinstance(first, Rewrite):
        same = [
            i for i, it in enumerate(waiting) if isinstance(it, Rewrite) and it.message_id == first.message_id
        ]
        return waiting[same[-1]], same
    if crowded and _content(first):  # Someone is repeating a command.
        return first, list(takewhile(lambda i: _content(waiting[i]) == _content(first), range(len(waiting))))
    return first, [0]


def merged_text(lines: Iterable[Styled]) -> Styled:
    return join(lines, "\n\n")


def _merge(first: Send, waiting: Sequence[Action]) -> tuple[Action, list[int]]:
    """The first translation and those straight after it in its topic, as far as one message holds."""
    taken: list[int] = []
    lines: list[Styled] = []
    record_ids: list[int] = []
    for index, action in enumerate(waiting):
        if not isinstance(action, Send | SendPhoto) or action.place.topic_id != first.place.topic_id:
            continue
        if not (
            isinstance(action, Send) and action.line and entities.fits(merged_text([*lines, action.line]))
        ):
            break
        taken.append(index)
        lines.append(action.line)
        record_ids += action.record_ids
    if len(taken) < 2:
        return first, [0]
    return Send(merged_text(lines), Place(first.place.topic_id), record_ids=record_ids, role="merged"), taken


def _content(action: Action) -> object:
    """What an answer that is not a translation shows, whichever message it replies to."""
    match action:
        case Send(record_ids=[]):
            return action.place.topic_id, action.text, action.keyboard
        case SendPhoto():
            return action.place.topic_id, action.png
    return None
