"""The `tandem` command. Its modules only parse and wire, and import what is heavy when they run."""

import sys

import typer
from dotenv import load_dotenv

from bot.cli.bot import bot
from bot.cli.chat import chat
from bot.cli.db import db
from bot.cli.describe import describe
from bot.cli.doctor import doctor
from bot.cli.evaluate import evaluate
from bot.cli.feedback import feedback
from bot.cli.finetune import finetune
from bot.cli.models import app as models
from bot.cli.train import train
from bot.cli.translate import translate
from translator_core.errors import TandemError

app = typer.Typer(
    help="A self-hosted translator for Telegram.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(chat)
app.command()(translate)
app.command()(describe)
app.command()(bot)
app.command()(evaluate)
app.command()(train)
app.command()(finetune)
app.command()(doctor)
app.add_typer(feedback, name="feedback")
app.add_typer(db, name="db")
app.add_typer(models, name="models")


def main() -> None:
    load_dotenv(".env")
    try:
        app()
    except (TandemError, OSError) as error:
        sys.exit(f"tandem: {error}")
