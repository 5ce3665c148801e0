"""Checks an installation. It takes no updates and writes no rows, so it can run beside the bot."""

import asyncio
import shutil
from collections.abc import Iterator
from typing import Literal, NamedTuple

from telegram import Bot, User, WebhookInfo
from telegram.error import InvalidToken, TelegramError

from bot.settings import Settings
from bot.store.backup import verify
from bot.store.connection import StoreError, sqlite_file
from bot.store.migrate import revisions, stored_revision
from translator_core import Translator, catalogue
from translator_core.errors import TandemError
from translator_core.runtime.folder import bundled_names

LOW_DISK_MEGABYTES = 200


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FIX"]
    text: str


def examine(settings: Settings) -> Iterator[Finding]:
    models = map(_model, bundled_names() + catalogue.installed_names())
    for check in (_telegram(settings), _database(settings), _disk(settings), *models):
        try:
            yield from check
        except (TandemError, OSError) as error:
            yield Finding("FIX", str(error))


def _telegram(settings: Settings) -> Iterator[Finding]:
    me, webhook = asyncio.run(_ask_telegram(settings))
    yield Finding("ok", f"The token belongs to @{me.username}.")
    if me.can_read_all_group_messages:
        yield Finding("ok", "Privacy mode is off: /auto works in groups joined since.")
    else:
        advice = "make the bot an admin there, or send /setprivacy to @BotFather and add the bot again"
        yield Finding("note", f"Privacy mode is on. For /auto in a group, {advice}.")
    if me.supports_inline_queries:
        yield Finding("ok", "Inline mode is on.")
    else:
        yield Finding("note", "Inline mode is off: send /setinline to @BotFather.")
    if not me.can_join_groups:
        yield Finding("note", "The bot cannot join groups: send /setjoingroups to @BotFather.")
    if webhook.url and webhook.url != settings.webhook_url:
        yield Finding(
            "note", "Another webhook receives this bot's updates. `tandem bot` will take them over."
        )
    elif webhook.url and webhook.pending_update_count and webhook.last_error_message:
        advice = f"check that the bot runs and that the address leads to port {settings.webhook_port}"
        yield Finding(
            "FIX", f"Telegram cannot deliver to the webhook ({webhook.last_error_message}): {advice}."
        )


async def _ask_telegram(settings: Settings) -> tuple[User, WebhookInfo]:
    try:
        async with Bot(settings.require_token(), base_url=f"{settings.api_url}/bot") as bot:
            return bot.bot, await bot.get_webhook_info()
    except InvalidToken:
        raise TandemError("Telegram rejects the token: copy TANDEM_TOKEN again from @BotFather.") from None
    except TelegramError:
        raise TandemError(
            f"No answer from {settings.api_url}: check the network and TANDEM_API_URL."
        ) from None


def _database(settings: Settings) -> Iterator[Finding]:
    file = sqlite_file(settings.database_url)
    name = f"The database {file}" if file else "The PostgreSQL database"
    if file and file.exists() and file.stat().st_mode & 0o077:
        yield Finding("FIX", f"{name} was open to other users of this machine: keep its mode at 600.")
    try:
        revision = stored_revision(settings.database_url) if not file or file.exists() else None
        if file and revision:
            verify(file)
    except StoreError as error:
        remedy = "`tandem db restore` goes back to a backup." if file else "Check TANDEM_DATABASE_URL."
        raise StoreError(f"{error} {remedy}") from None
    if revision is None:
        yield Finding("ok", f"{name} will be created when the bot starts.")
    elif revision == revisions()[-1]:
        yield Finding("ok", f"{name} is sound and up to date.")
    else:
        yield Finding("ok", f"{name} is sound, and will be upgraded when the bot starts.")


def _disk(settings: Settings) -> Iterator[Finding]:
    if file := sqlite_file(settings.database_url):
        folder = next(parent for parent in file.resolve().parents if parent.exists())
        free = shutil.disk_usage(folder).free // 2**20
        # An upgrade or a rebuild holds up to two more copies of the database.
        needed = LOW_DISK_MEGABYTES + (2 * file.stat().st_size // 2**20 if file.exists() else 0)
        if free < needed:
            yield Finding("FIX", f"Only {free} MB are free in {folder}: make room for {needed} MB.")


def _model(name: str) -> Iterator[Finding]:
    source, target = next(iter(catalogue.open_model(name).config.directions))
    translator = Translator(name)
    active = ", and is the active one" if name == catalogue.selection().active else ""
    if translator.translate("Hello, how are you?", to=target, source=source).text:
        yield Finding("ok", f"The model {translator.version} loads and translates{active}.")
    else:
        yield Finding("FIX", f"The model {name} gives empty translations: install it again.")
