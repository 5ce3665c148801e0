"""The command menus that Telegram shows."""

import logging

from telegram import (
    Bot,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
)
from telegram.error import TelegramError

from bot.conversation.words import CATALOGUES, FALLBACK, Words

log = logging.getLogger(__name__)

PRIVATE = [
    "tr",
    "describe",
    "fix",
    "corrections",
    "glossary",
    "attention",
    "history",
    "settings",
    "languages",
    "stats",
    "privacy",
    "export",
    "forget",
    "help",
]
MEMBERS = [
    "tr",
    "describe",
    "fix",
    "corrections",
    "attention",
    "del",
    "optout",
    "optin",
    "languages",
    "stats",
    "privacy",
    "forget",
    "help",
]
ADMINS = ["auto", "settings", "history", "glossary", *MEMBERS]


async def publish(bot: Bot) -> None:
    """The bot works without its menus, so a failure waits for the next start."""
    scopes = [
        (BotCommandScopeAllPrivateChats(), PRIVATE),
        (BotCommandScopeAllGroupChats(), MEMBERS),
        (BotCommandScopeAllChatAdministrators(), ADMINS),
    ]
    try:
        for code in CATALOGUES:
            for scope, names in scopes:
                commands = [(name, Words(code)(f"menu_{name}")) for name in names]
                await bot.set_my_commands(commands, scope, None if code == FALLBACK else code)
    except TelegramError as error:
        log.warning("The command menus were not published (%s)", type(error).__name__)
