import logging
import sys

import pytest

from bot.operations.logs import configure_logging
from bot.settings import Settings

TOKEN = "123456:ABCdefGHIjklMNOpqrSTUvwx"
WORDS = "meet me at noon"


@pytest.fixture
def configure(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    yield lambda: configure_logging(Settings(token=TOKEN, webhook_secret="open-sesame", log_level="debug"))
    for name in ("bot", "translator_core"):
        logging.getLogger(name).setLevel(logging.NOTSET)


def test_secrets_are_hidden_wherever_they_turn_up(configure, capsys):
    configure()
    logging.getLogger("bot.test").debug("%s %s open-sesame", TOKEN, TOKEN.replace(":", "%3A"))
    assert capsys.readouterr().err.endswith("DEBUG bot.test: [secret] [secret] [secret]\n")


def test_other_libraries_cannot_quote_a_message(configure, capsys):
    configure()
    logging.getLogger("telegram.Bot").debug(WORDS)
    logging.getLogger("telegram.Bot").critical("Received data was %r", {"text": WORDS})
    logging.getLogger("asyncio").error(f"Task exception was never retrieved\nfuture: {WORDS}")
    log = capsys.readouterr().err
    assert WORDS not in log and "Received data" in log and "never retrieved" in log


def test_a_crash_shows_where_but_not_what(configure, capsys):
    configure()
    try:
        try:
            int(WORDS)
        except ValueError as error:
            raise ExceptionGroup(WORDS, [error]) from None
    except ExceptionGroup:
        sys.excepthook(*sys.exc_info())
    log = capsys.readouterr().err
    assert WORDS not in log and "int(WORDS)\nValueError" in log and "ExceptionGroup" in log
