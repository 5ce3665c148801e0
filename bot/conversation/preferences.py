"""What a chat may choose."""

from typing import Any

from bot.conversation.conversation import Conversation, languages_of
from bot.conversation.refusal import Refusal
from bot.store.tables import Chat

MOST_LANGUAGES = 6


async def change(conversation: Conversation, chat: Chat, name: str, value: str) -> dict[str, Any]:
    """The columns of Chat that a choice sets. Choices come from outside, so each is checked."""
    translator = await conversation.translator(chat)
    languages = languages_of(chat, translator)
    match name, value:
        case "model", _ if value in conversation.models.names:
            return {"model": value}
        case "formality", "informal" | "formal":
            return {"formality": value}
        case "buttons", "on" | "off":
            return {"buttons": value == "on"}
        case "target", _ if not value or value in languages:
            return {"target": value or None}
        case "language", _ if value in translator.languages:
            return {"languages": _toggled(languages, value)}
    raise Refusal("button_expired")


def _toggled(languages: list[str], code: str) -> list[str]:
    toggled = [each for each in languages if each != code] if code in languages else [*languages, code]
    if not 2 <= len(toggled) <= MOST_LANGUAGES:
        raise Refusal("language_count", most=MOST_LANGUAGES)
    return toggled
