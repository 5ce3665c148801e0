"""/history: past translations, a page at a time."""

from datetime import UTC, datetime

from telegram import Message

from bot.conversation import history
from bot.store.tables import Record
from bot.styled import Styled, join
from bot.telegram import entities
from bot.telegram.turn import Turn

PAGE = 5
EXCERPT = 160
SEARCH_BYTES = 40  # what a button's 64 bytes leave for it


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    search = " ".join(argument.text.split()).encode()[:SEARCH_BYTES].decode(errors="ignore")
    await button(turn, "<", str(history.NEWEST), search)


async def button(turn: Turn, direction: str, edge: str, search: str) -> None:
    await turn.require_admin()
    read = turn.scan if search else turn.read
    page = await read(history.page, turn.chat.id, PAGE, search, int(edge), older=direction == "<")
    parts: list[Styled | str] = [_entry(record) for record in page.records]
    if not history.keeps_text(turn.chat, turn.person):
        parts.append(turn.text("history_is_off"))
    elif not parts:
        parts.append(turn.text("history_no_match" if search else "history_empty"))
    buttons = []
    if page.records and page.has_newer:
        buttons.append((turn.text("newer"), f"h:>:{page.records[0].id}:{search}"))
    if page.records and page.has_older:
        buttons.append((turn.text("older"), f"h:<:{page.records[-1].id}:{search}"))
    turn.show(join(parts, "\n\n"), [buttons])


def _entry(record: Record) -> Styled:
    source, shown = history.texts(record)
    day = datetime.fromtimestamp(record.created_at, UTC).date()
    heading = entities.marked(f"{day} · {record.source_language} → {record.target_language}", "italic")
    return join([heading, source.shorten(EXCERPT), join(["→ ", shown.shorten(EXCERPT)])], "\n")
