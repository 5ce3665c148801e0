"""A group's life: joining, automatic translation, becoming a supergroup."""

from telegram import ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message

from bot.conversation.conversation import languages_of
from bot.conversation.refusal import Refusal
from bot.store import chats
from bot.styled import Styled
from bot.telegram import messages
from bot.telegram.turn import Turn


async def membership(turn: Turn, change: ChatMemberUpdated) -> None:
    """The bot was added, removed, blocked or unblocked. Settings and history stay through all of these."""
    present = _is_present(change.new_chat_member)
    if present != turn.chat.active:
        turn.write(chats.change_chat, turn.chat.id, active=present)
    joined = present and not _is_present(change.old_chat_member)
    if joined and turn.in_group and turn.services.serves(turn.chat, turn.person.id):
        turn.say("greeting", languages=languages_of(turn.chat, await turn.conversation.translator(turn.chat)))


def migrate(turn: Turn, message: Message) -> None:
    old_id, new_id = message.migrate_from_chat_id or turn.chat.id, message.migrate_to_chat_id or turn.chat.id
    turn.write(chats.move_chat, old_id, new_id)


async def auto(turn: Turn, message: Message, argument: Styled) -> None:
    """In a forum's topic it holds for that topic; anywhere else, for the whole chat."""
    _require_group(turn)
    choice = argument.text.lower()
    if choice not in ("on", "off"):
        raise Refusal("auto_is_on" if turn.chat.is_auto(turn.topic_id) else "auto_is_off")
    await turn.require_admin()
    on = choice == "on"
    if turn.topic_id:
        turn.write(
            chats.change_chat, turn.chat.id, auto_by_topic=turn.chat.auto_by_topic | {str(turn.topic_id): on}
        )
    else:
        turn.write(chats.change_chat, turn.chat.id, auto=on, auto_by_topic={})
    where = turn.text("in_topic" if turn.topic_id else "in_chat")
    languages = languages_of(turn.chat, await turn.conversation.translator(turn.chat))
    text = turn.text(f"auto_{choice}", where=where, languages=languages)
    if on and not await _sees_every_message(turn):
        text += "\n\n" + turn.text("privacy_mode")
    turn.send(text)


async def opt_out(turn: Turn, message: Message, argument: Styled) -> None:
    _require_group(turn)
    turn.write(chats.change_chat, turn.chat.id, opted_out=sorted({*turn.chat.opted_out, turn.person.id}))
    turn.say("opted_out")


async def opt_in(turn: Turn, message: Message, argument: Styled) -> None:
    _require_group(turn)
    turn.write(chats.change_chat, turn.chat.id, opted_out=sorted({*turn.chat.opted_out} - {turn.person.id}))
    turn.say("opted_in")


def _require_group(turn: Turn) -> None:
    if not turn.in_group:
        raise Refusal("groups_only")


def _is_present(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


async def _sees_every_message(turn: Turn) -> bool:
    bot = turn.services.bot
    if (await bot.get_me()).can_read_all_group_messages:
        return True
    return await messages.status_of(bot, turn.chat.id, bot.id) == ChatMember.ADMINISTRATOR
