"""/privacy, /export and /forget."""

import asyncio
import io
import zipfile
from dataclasses import replace

from telegram import Message

from bot.conversation import privacy
from bot.conversation.refusal import Refusal
from bot.store import chats, personal, queues
from bot.styled import Styled
from bot.telegram.delivery.actions import (
    Button,
    EraseTraces,
    Keyboard,
    Remove,
    SendFile,
    is_group,
    shown_records,
)
from bot.telegram.delivery.outbox import Letter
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


async def consent(turn: Turn, answer: str) -> None:
    turn.write(chats.change_person, turn.person.id, asked_consent=True, consents=answer == "yes")
    turn.person = replace(turn.person, consents=answer == "yes")
    turn.say(f"consent_is_{answer}")
    if not turn.in_group:
        _show(turn)


async def export(turn: Turn, message: Message, argument: Styled) -> None:
    if turn.in_group:
        raise Refusal("private_only")
    content, name = await turn.scan(privacy.export, turn.person.id), EXPORT_NAME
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
        await _withdraw_replies(turn)
        turn.write(privacy.forget, turn.person.id)
        turn.effects.afterwards.append(turn.conversation.clear_caches)
        turn.do(EraseTraces())
    turn.show(turn.text("forgotten" if answer == "yes" else "not_forgotten"))


async def _withdraw_replies(turn: Turn) -> None:
    """Those that wait to be sent and show the person's texts, whoever asked. A removal must still happen."""
    outbox = turn.services.outbox
    waiting = outbox.waiting()
    shown = [record_id for letter in waiting for record_id in shown_records(letter.action)]
    theirs = await turn.read(personal.theirs_among, turn.person.id, shown)

    def is_theirs(letter: Letter) -> bool:
        answers_them = letter.person_id == turn.person.id
        if record_ids := shown_records(letter.action):
            return (any if answers_them else all)(each in theirs for each in record_ids)
        return answers_them and not isinstance(letter.action, Remove | EraseTraces)

    async def withdraw() -> None:
        outbox.withdraw(letters)

    letters = set(filter(is_theirs, waiting))
    turn.write(queues.remove_letters, [letter.id for letter in letters])
    turn.effects.afterwards.insert(0, withdraw)


def _show(turn: Turn) -> None:
    days = turn.services.settings.retention_days
    retention = turn.text("retention", days=days) if days else turn.text("no_retention")
    state, keyboard = _group_choices(turn) if turn.in_group else _own_choices(turn)
    turn.show("\n\n".join([turn.text("privacy"), retention, turn.text("training"), state]), keyboard)


def _own_choices(turn: Turn) -> tuple[str, Keyboard]:
    history, other_history = ("on", "off") if turn.person.keeps_history else ("off", "on")
    answer, other_answer = ("yes", "no") if turn.person.consents else ("no", "yes")
    state = f"{turn.text(f'history_me_{history}')}\n{turn.text(f'consent_is_{answer}')}"
    return state, [[_keep(turn, "me", other_history)], [_train(turn, other_answer)]]


def _group_choices(turn: Turn) -> tuple[str, Keyboard]:
    """Everyone sees the same message, so it shows nobody's own choices and offers both ways."""
    history, other_history = ("on", "off") if turn.chat.keeps_history else ("off", "on")
    return turn.text(f"history_chat_{history}"), [
        [_keep(turn, "me", "off"), _keep(turn, "me", "on")],
        [_train(turn, "no"), _train(turn, "yes")],
        [_keep(turn, "chat", other_history)],
    ]


def _keep(turn: Turn, whose: str, switch: str) -> Button:
    return turn.text(f"keep_{whose}_{switch}"), f"keep:{whose}:{switch}"


def _train(turn: Turn, answer: str) -> Button:
    return turn.text(f"train_{answer}"), f"train:{answer}"


def _zipped(content: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(EXPORT_NAME, content)
    return file.getvalue()
