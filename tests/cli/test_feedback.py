import csv
import json
from functools import partial

import pytest
from sqlalchemy.orm import Session
from typer.testing import CliRunner

from bot.cli import app
from bot.conversation import corrections, history, privacy
from bot.store import chats, feedback, records
from bot.store.connection import open_engine
from bot.store.migrate import migrate
from bot.store.review import training_pairs
from bot.styled import Styled
from translator_core import TandemError
from translator_core.training.corpus import Corpus

AGREES, ALSO_AGREES, REFUSES = 1, 2, 3


def tandem(*arguments):
    return CliRunner().invoke(app, ["feedback", *map(str, arguments)], catch_exceptions=False).output


@pytest.fixture
def session(database_url, translator):
    migrate(database_url)
    engine = open_engine(database_url)
    with Session(engine) as session:

        def said(text, author, **more):
            origin = history.Origin(chat_id=-9, author_id=author, requester_id=author, **more)
            record = history.new_record(origin, Styled(text), translator.translate(text))
            records.add(session, [record], keep_text=True)
            return record

        for person in (AGREES, ALSO_AGREES):
            chats.change_person(session, person, consents=True)
        corrections.correct(
            session, said("=1+1 is\ttwo.", AGREES), ALSO_AGREES, Styled('=1+1 "fait"\n\x1b[2Jdeux.')
        )
        feedback.rate(session, said("Le chat est noir.", AGREES), AGREES, "up")
        feedback.rate(session, said("This was rated down.", AGREES), AGREES, "down")
        feedback.rate(session, said("The writer did not agree.", REFUSES), AGREES, "up")
        feedback.rate(session, said("The reader did not agree.", AGREES), REFUSES, "up")
        feedback.rate(session, said("Someone else wrote this.", AGREES, forwarded=True), AGREES, "up")
        said("This is plain history.", AGREES)
        session.commit()
        yield session
    engine.dispose()


def test_only_consented_corrections_and_likes_are_trained_on(session):
    pairs = training_pairs(session)
    assert [(pair.kind, pair.author) for pair in pairs] == [("correction", ALSO_AGREES), ("up", AGREES)]
    privacy.forget(session, ALSO_AGREES)
    assert training_pairs(session) == pairs[1:]
    chats.change_person(session, AGREES, consents=False)
    assert not training_pairs(session)


def test_a_like_does_not_bring_in_a_correction_that_the_chat_remembered(session, translator):
    def said(text):
        origin = history.Origin(chat_id=-9, author_id=AGREES, requester_id=AGREES)
        remembered = partial(feedback.corrected_sentence, session, -9)
        record = history.new_record(origin, Styled(text), translator.translate(text, corrections=remembered))
        records.add(session, [record], keep_text=True)
        return record

    before = training_pairs(session)
    corrections.correct(session, said("The door is open."), REFUSES, Styled("La lourde est ouverte."))
    later = said("Come in. The door is open!")
    assert "lourde" in later.output.text
    feedback.rate(session, later, AGREES, "up")
    assert training_pairs(session) == before
    privacy.forget(session, REFUSES)
    assert training_pairs(session) == before


def test_the_operator_reviews(session):
    first, second = training_pairs(session)
    listing = tandem("list")
    assert str(first.id) in listing and "\x1b" not in listing and "did not agree" not in listing
    with pytest.raises(TandemError, match="id 7"):
        tandem("reject", second.id, 7)
    tandem("reject", first.id)
    assert str(first.id) not in tandem("list") and "rejected" in tandem("list", "--all")
    assert not tandem("export", "--approved", "--format", "jsonl")
    tandem("approve", second.id)
    assert json.loads(tandem("export", "--format", "jsonl"))["review"] == "approved"


def test_exports_are_safe_in_a_spreadsheet_and_can_be_trained_on(session, tmp_path):
    for name in ("pairs.tsv", "pairs.csv", "pairs.jsonl"):
        tandem("export", tmp_path / name)
        first, second = Corpus(tmp_path / name, "en", "fr")
        assert first.source.split() == ["=1+1", "is", "two."] and second.target == "Le chat est noir."
    with (tmp_path / "pairs.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["source"] == "'=1+1 is two."


def test_stats_are_by_model_version(session, translator):
    assert tandem("stats").splitlines()[1].split() == [translator.version, "7", "4", "1", "80%", "1"]
