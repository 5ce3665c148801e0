"""Plain log lines that hold neither a secret nor anything a user wrote."""

import logging
import re
import sys
import traceback
from types import TracebackType

from bot.settings import Settings

OURS = ("bot", "translator_core")
TOKEN = re.compile(r"\d{3,}(:|%3A)[\w-]{20,}", re.IGNORECASE)


class DiscreetFormatter(logging.Formatter):
    """Exception messages and other libraries' arguments can quote a message, so both are left out."""

    def __init__(self, secrets: list[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in OURS
        message = record.getMessage() if ours else str(record.msg).partition("\n")[0]
        line = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {record.name}: {message}"
        if record.exc_info and record.exc_info[1]:
            line += "\n" + _frames(record.exc_info[1]).rstrip()
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return TOKEN.sub("[secret]", line)


def configure_logging(settings: Settings) -> None:
    secrets = [secret.get_secret_value() for secret in (settings.token, settings.webhook_secret) if secret]
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(secrets))
    # Below WARNING, httpx logs the token and python-telegram-bot logs whole messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # It prints a traceback for each of a proxy's error pages, which the bot reports in one line.
    logging.getLogger("telegram.request").setLevel(logging.CRITICAL)
    for name in OURS:
        logging.getLogger(name).setLevel(settings.log_level)
    sys.excepthook = _log_crash


def _log_crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    logging.getLogger(__name__).critical("Stopped by an unexpected error", exc_info=(kind, error, trace))


def _frames(error: BaseException) -> str:
    """Where the error and its causes arose, and their types."""
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    earlier = "".join(_frames(cause) for cause in causes if cause and cause is not error)
    return f"{earlier}{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}\n"
