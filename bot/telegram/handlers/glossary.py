"""/glossary: terms that a chat wants translated its own way, or not at all."""

import asyncio
from collections.abc import Sequence

from telegram import Message

from bot.conversation import glossary
from bot.conversation.refusal import Refusal
from bot.store import glossary as stored
from bot.styled import Styled
from bot.telegram import messages
from bot.telegram.delivery.actions import SendFile
from bot.telegram.turn import Turn
from translator_core import Term

PAGE = 20
LONGEST_LINE = 150


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    await turn.require_admin()
    verb, text, *_ = *argument.text.split(maxsplit=1), "", ""
    match verb.lower() or ("import" if message.document else "list"):
        case "add" if text:
            await _add(turn, glossary.parse(text))
        case "remove" if text:
            await _remove(turn, glossary.parse(text))
        case "import":
            await _add(turn, await _read_file(message))
        case "export":
            await _export(turn)
        case "list":
            await _show(turn, 0)
        case _:
            raise Refusal("glossary_usage")


async def page(turn: Turn, offset: str) -> None:
    await turn.require_admin()
    await _show(turn, int(offset))


async def _show(turn: Turn, offset: int) -> None:
    terms = await turn.read(stored.terms, turn.chat.id, PAGE + 1, offset)
    lines = "\n".join(Styled(_line(turn, term)).shorten(LONGEST_LINE).text for term in terms[:PAGE])
    buttons = [("‹", f"glossary:{max(0, offset - PAGE)}")] if offset else []
    buttons += [("›", f"glossary:{offset + PAGE}")] if len(terms) > PAGE else []
    turn.show(f"{lines or turn.text('glossary_empty')}\n\n{turn.text('glossary_usage')}", [buttons])


async def _add(turn: Turn, terms: Sequence[Term]) -> None:
    await turn.read(glossary.check_room, turn.chat.id, terms)
    turn.write(stored.add, turn.chat.id, turn.person.id, terms)
    if len(terms) == 1:
        turn.say("glossary_added", term=_line(turn, terms[0]))
    else:
        turn.say("glossary_added_many", count=len(terms))


async def _remove(turn: Turn, terms: Sequence[Term]) -> None:
    known = set(await turn.read(stored.keys, turn.chat.id))
    if missing := [term.source for term in terms if term.key not in known]:
        raise Refusal("glossary_no_such_term", term=missing[0])
    turn.write(stored.remove, turn.chat.id, [term.key for term in terms])
    turn.say("glossary_removed")


async def _export(turn: Turn) -> None:
    built = await turn.conversation.glossaries.of(turn.chat)
    if not built:
        raise Refusal("glossary_empty")
    turn.do(SendFile(await asyncio.to_thread(built.to_csv), "glossary.csv", "", turn.place))


async def _read_file(message: Message) -> list[Term]:
    """The file that has the command as its caption, or that the command replies to."""
    document = message.document or (messages.replied_to(message) or message).document
    if document is None:
        raise Refusal("glossary_usage")
    glossary.check_size(document.file_size or 0)
    if (content := await messages.download(document.get_bot(), document.file_id)) is None:
        raise Refusal("no_download")
    return await asyncio.to_thread(glossary.read_file, content)


def _line(turn: Turn, term: Term) -> str:
    return f"{term.source} = {term.target}" if term.target else turn.text("glossary_kept", term=term.source)
