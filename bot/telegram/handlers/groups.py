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
    if not (present and turn.in_group and turn.services.serves(turn.chat, turn.person.id)):
        return
    if not _is_present(change.old_chat_member):
        translator = await turn.conversation.translator(turn.chat)
        turn.say("greeting", languages=languages_of(turn.chat, translator))
    elif change.old_chat_member.status != ChatMember.ADMINISTRATOR:
        return
    # Added again, or no longer an admin: automatic translation may have gone blind.
    if (turn.chat.auto or any(turn.chat.auto_by_topic.values())) and not await _sees_every_message(turn):
        turn.say("privacy_mode")


def migrate(turn: Turn, message: Message) -> None:
    old_id, new_id = message.migrate_from_chat_id or turn.chat.id, message.migrate_to_chat_id or turn.chat.id
    turn.write(chats.move_chat, old_id, new_id)


async def auto(turn: Turn, message: Message, argument: Styled) -> None:
    """In a forum's topic it holds for that topic; anywhere else, for the whole chat."""
    _require_group(turn)
    choice = argument.text.lower()
    if choice in ("on", "off"):
        on, text = choice == "on", await _switch(turn, choice)
    else:
        on = turn.chat.is_auto(turn.topic_id)
        text = turn.text("auto_is_on" if on else "auto_is_off")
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


async def _switch(turn: Turn, choice: str) -> str:
    await turn.require_admin()
    if turn.topic_id:
        topics = turn.chat.auto_by_topic | {str(turn.topic_id): choice == "on"}
        turn.write(chats.change_chat, turn.chat.id, auto_by_topic=topics)
    else:
        turn.write(chats.change_chat, turn.chat.id, auto=choice == "on", auto_by_topic={})
    languages = languages_of(turn.chat, await turn.conversation.translator(turn.chat))
    where = turn.text("in_topic" if turn.topic_id else "in_chat")
    return turn.text(f"auto_{choice}", where=where, languages=languages)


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
    return await messages.is_admin(bot, turn.chat.id, bot.id)
