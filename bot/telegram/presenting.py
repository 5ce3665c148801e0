"""How translations look in a chat: alone, as a line for each language, or merged with other people's."""

from collections.abc import Sequence
from itertools import groupby

from bot.conversation import history
from bot.store.tables import Record
from bot.styled import Styled, join
from bot.telegram import entities
from bot.telegram.delivery.actions import Keyboard, Place, Send
from bot.telegram.delivery.merging import merged_text
from bot.telegram.turn import Turn

LONGEST_NAME = 40


def replies(turn: Turn, records: Sequence[Record], place: Place) -> list[Send]:
    """The messages that answer one request: one, unless the text is too long. The last has the buttons."""
    body, is_caption = _body(records), records[0].trigger == "photo"
    if is_caption:
        body = join([entities.marked(turn.text("photo_guess"), "italic"), body], "\n")
    pieces = entities.split(turn.quietly(body))
    ids = [record.id for record in records]
    line = _line(turn, records) if turn.in_group and len(pieces) == 1 and not is_caption else None
    return [
        Send(piece, place, _keyboard(turn, records) if piece is pieces[-1] else [], ids, line=line)
        for piece in pieces
    ]


def merged(turn: Turn, records: Sequence[Record]) -> Styled:
    return merged_text(_line(turn, request) for request in by_request(records))


def by_request(records: Sequence[Record]) -> list[list[Record]]:
    """The records that were asked for together, a language each, in the order of the requests."""
    ordered = sorted(records, key=lambda record: (record.request_id or 0, record.id))
    return [list(group) for _, group in groupby(ordered, key=lambda record: record.request_id or -record.id)]


def _body(records: Sequence[Record]) -> Styled:
    if len(records) == 1:
        return history.texts(records[0])[1]
    labelled = ([entities.marked(it.target_language.upper(), "bold"), history.texts(it)[1]] for it in records)
    return join((join(line, " ") for line in labelled), "\n")


def _line(turn: Turn, records: Sequence[Record]) -> Styled:
    if any(record.output is None for record in records):
        return entities.marked(turn.text("line_not_kept"), "italic")
    name = Styled(records[0].author_name or "?").shorten(LONGEST_NAME).text
    return turn.quietly(join([entities.marked(name, "bold"), _body(records)], ": "))


def _keyboard(turn: Turn, records: Sequence[Record]) -> Keyboard:
    is_caption = records[0].trigger == "photo"
    if not turn.chat.buttons or (len(records) > 1 and not is_caption):
        return []
    # A caption is rated on the line that its reader understands.
    key = next((it for it in records if it.target_language == turn.language), records[0]).id
    row = [("👍", f"rate:{key}:up"), ("👎", f"rate:{key}:down"), ("✏️", f"fix:{key}")]
    if is_caption:
        return [[*row, ("🔍", f"attention:{key}")]]
    return [row if turn.in_group else [*row, ("🔀", f"alternatives:{key}"), ("🔍", f"attention:{key}")]]
