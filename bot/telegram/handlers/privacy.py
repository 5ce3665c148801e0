"""/privacy, /export and /forget."""

import asyncio
import io
import zipfile
from dataclasses import replace

from telegram import Message

from bot.conversation import privacy
from bot.conversation.refusal import Refusal
from bot.store import chats
from bot.styled import Styled
from bot.telegram.delivery.actions import EraseTraces, SendFile, is_group
from bot.telegram.turn import Turn

EXPORT_NAME = "tandem-export.json"
LARGEST_PLAIN_EXPORT = 10 * 2**20


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    _show(turn)


async def keep_history(turn: Turn, whose: str, switch: str) -> None:
    """`me` is whoever pressed."""
    keeps = switch == "on"
    if whose == "chat" and turn.in_group:
        await turn.require_admin()
        turn.write(chats.change_chat, turn.chat.id, keeps_history=keeps)
        turn.chat = replace(turn.chat, keeps_history=keeps)
    else:
        turn.write(chats.change_person, turn.person.id, keeps_history=keeps)
        turn.person = replace(turn.person, keeps_history=keeps)
    turn.say(f"history_turned_{switch}")
    if whose == "chat" or not turn.in_group:
        _show(turn)


async def export(turn: Turn, message: Message, argument: Styled) -> None:
    if turn.in_group:
        raise Refusal("private_only")
    content, name = await turn.read(privacy.export, turn.person.id), EXPORT_NAME
    if len(content) > LARGEST_PLAIN_EXPORT:
        content, name = await asyncio.to_thread(_zipped, content), f"{EXPORT_NAME}.zip"
    turn.do(SendFile(content, name, turn.text("export_caption"), turn.place))


async def forget(turn: Turn, message: Message, argument: Styled) -> None:
    # Someone writing as a chat would press the button as themselves, and so could never confirm.
    if is_group(turn.person.id):
        raise Refusal("private_only")
    buttons = [
        (turn.text(f"forget_{answer}"), f"forget:{turn.person.id}:{answer}") for answer in ("yes", "no")
    ]
    turn.show(turn.text("forget_question"), [buttons])


async def confirm_forget(turn: Turn, person_id: str, answer: str) -> None:
    if int(person_id) != turn.person.id:
        raise Refusal("not_your_button")
    if answer == "yes":
        turn.services.outbox.withdraw(turn.person.id)
        turn.write(privacy.forget, turn.person.id)
        turn.do(EraseTraces())
    turn.show(turn.text("forgotten" if answer == "yes" else "not_forgotten"))


def _show(turn: Turn) -> None:
    """In a group everyone sees the same message, so it shows nobody's own choices."""
    days = turn.services.settings.retention_days
    keeps = turn.chat.keeps_history if turn.in_group else turn.person.keeps_history
    state, other = ("on", "off") if keeps else ("off", "on")
    scope = "chat" if turn.in_group else "me"
    paragraphs = [
        turn.text("privacy"),
        turn.text("retention", days=days) if days else turn.text("no_retention"),
        turn.text(f"history_{scope}_{state}"),
    ]
    keyboard = [[(turn.text(f"keep_{scope}_{other}"), f"keep:{scope}:{other}")]]
    if turn.in_group:
        keyboard.insert(
            0, [(turn.text(f"keep_me_{switch}"), f"keep:me:{switch}") for switch in ("off", "on")]
        )
    turn.show("\n\n".join(paragraphs), keyboard)


def _zipped(content: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(EXPORT_NAME, content)
    return file.getvalue()
