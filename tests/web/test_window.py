"""What the window's endpoints store, and what they keep to themselves."""

from dataclasses import replace
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.conversation import corrections, history
from bot.store import glossary, records
from bot.store.connection import open_engine
from bot.store.tables import Feedback, Record
from bot.styled import Styled
from bot.web.window.links import links
from translator_core import Term


def in_database(server, work):
    engine = open_engine(server.settings.database_url)
    with Session(engine, expire_on_commit=False) as session, session.begin():
        result = work(session)
    engine.dispose()
    return result


def test_a_telegram_chat_is_out_of_reach(database_url, server, translator):
    text = "The password is swordfish."
    origin = history.Origin(chat_id=42, author_id=42, requester_id=42)
    record = history.new_record(origin, Styled(text), translator.translate(text))

    def fill(session):
        records.add(session, [record], True)
        corrections.correct(session, record, 42, Styled("Un secret."))
        glossary.add(session, 42, 42, [Term("password", "secret")])
        return session.scalar(select(Feedback.id))

    correction_id = in_database(server, fill)
    assert server.call("GET", "/chat/messages")["translations"] == []
    assert (
        server.call("GET", "/chat/glossary")["rows"] == server.call("GET", "/chat/corrections")["rows"] == []
    )
    calls = [("GET", "/heatmaps"), ("GET", "/comparison"), ("GET", "/alternatives"), ("DELETE", "")]
    for method, path in (*calls, ("PUT", "/rating"), ("PUT", "/correction")):
        body = {"rating": "up", "text": "x"}
        answer = server.http.request(method, f"/chat/messages/{record.id}{path}", json=body)
        assert answer.json()["refusal"] == "translation_gone"
    assert "secret" not in server.say(text)["text"]
    server.call("DELETE", f"/chat/corrections/{correction_id}")
    server.call("DELETE", "/chat/messages")
    [kept] = in_database(server, lambda session: session.scalars(select(Record)).all())
    assert (kept.id, kept.correction.text) == (record.id, "Un secret.")


def test_feedback_is_stored_as_the_bot_stores_it(database_url, server, translator):
    path = f"/chat/messages/{server.say('Good night')['id']}"
    for rating in ("up", "down"):
        server.call("PUT", f"{path}/rating", rating=rating)
    assert server.call("PUT", f"{path}/correction", text="Dors bien")["rating"] == "down"
    rows = in_database(server, lambda session: session.scalars(select(Feedback).order_by(Feedback.id)).all())
    assert [(row.kind, row.source.text, row.model_version) for row in rows] == [
        (kind, "Good night", translator.version) for kind in ("down", "correction")
    ]
    assert server.call("GET", "/chat/consent") == {"asked": False, "given": False}


def test_erased_text_leaves_the_files(server, tandem_home):
    def files_hold_it():
        files = [file for file in tandem_home.glob("tandem.db*") if not file.name.endswith("-shm")]
        return any(b"purple giraffe" in file.read_bytes() for file in files)

    path = f"/chat/messages/{server.say('I saw a purple giraffe.')['id']}"
    server.call("PUT", f"{path}/correction", text="J'ai vu une purple giraffe.")
    assert files_hold_it()
    server.call("DELETE", "/chat/messages")
    assert not files_hold_it()


def test_bad_input_is_explained(server):
    cases = [
        ("POST", "messages", {"text": "a" * 50_001}, "at most 50000"),
        ("POST", "messages", {"text": "a\0b"}, "text"),
        ("POST", "messages", {"text": "👍"}, "no words"),
        ("POST", "glossary", {"source": "?"}, "letter or digit"),
        ("PUT", "settings/model", {"value": "../word"}, "no longer works"),
        ("GET", f"messages/{10**30}/heatmaps", None, "record_id"),
    ]
    for method, path, body, cause in cases:
        answer = server.http.request(method, f"/chat/{path}", json=body)
        assert answer.status_code == 400 and cause in answer.json()["error"], answer.text


def test_both_models_link_whole_words(translator, char_translator):
    text = "Aujourd’hui, l’école est fermée. Regarde https://example.org/a-b 👍🏽 demain !"
    for translation in (translator.translate(text), char_translator.translate(text)):
        found = links(translation)
        words = [translation.text[link.start : link.end] for link in found]
        assert {"school", "tomorrow"} <= {*words} and words.count("https://example.org/a-b") <= 1
        origins = {text[source.start : source.end] for link in found for source in link.sources}
        assert {"Aujourd’hui", "école", "demain"} <= origins
        assert all(before.end <= after.start for before, after in pairwise(found))
        assert links(replace(translation, alignments=())) == []
