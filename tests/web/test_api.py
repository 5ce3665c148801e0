"""The API against what LibreTranslate answers, and through its Python client."""

import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest
from bs4 import BeautifulSoup
from libretranslatepy import LibreTranslateAPI

from bot.conversation.inference import Inference
from bot.web.api import routes
from translator_core import Translator

EN_FR = {"source": "en", "target": "fr"}
CAT, TRAIN = "The cat is black.", "Je prends le train demain matin."


def test_the_client_library_works_unchanged(server, translator):
    client = LibreTranslateAPI(server.url)
    assert client.translate(CAT, "en", "fr") == translator.translate(CAT, "fr").text
    assert "train tomorrow" in client.translate(TRAIN, "auto", "en")
    [detected] = client.detect(TRAIN)
    assert detected["language"] == "fr" and 90 <= detected["confidence"] <= 100
    assert client.languages() == [
        {"code": "en", "name": "English", "targets": ["en", "fr"]},
        {"code": "fr", "name": "French", "targets": ["en", "fr"]},
    ]
    with pytest.raises(HTTPError, match="400"):
        client.translate(CAT, "en", "es")


def test_json_forms_and_query_strings_agree(server):
    fields = {"q": f"{CAT}\nGood night!", "source": "EN", "target": "fr"}
    answer = server.call("POST", "/translate", **fields)
    assert list(answer) == ["translatedText"] and answer["translatedText"].startswith("Le chat est noir.\n")
    multipart = {name: (None, value.replace("\n", "\r\n")) for name, value in fields.items()}
    for way in ({"data": fields}, {"params": fields}, {"files": multipart}):
        assert server.http.post("/translate", **way).json() == answer


def test_a_list_is_answered_with_lists(server):
    texts = [CAT, "", "👍", TRAIN, "Ich habe heute leider keine Zeit für dich."]
    answer = server.call("POST", "/translate", q=texts, source="auto", target="fr", alternatives=1)
    assert answer["translatedText"] == ["Le chat est noir.", *texts[1:]]
    assert [each["language"] for each in answer["detectedLanguage"]] == ["en", "en", "en", "fr", "de"]
    assert [each["confidence"] > 50 for each in answer["detectedLanguage"]] == [
        True,
        False,
        False,
        True,
        True,
    ]
    assert [len(each) for each in answer["alternatives"]][1:] == [0, 0, 0, 0]


def test_alternatives_differ_from_the_translation(server, translator):
    text = "We should leave early because the roads will be busy."
    usual, *others = (each.text for each in translator.alternatives(text, "fr"))
    assert others and usual not in others
    for wanted in (1, 5):
        answer = server.call("POST", "/translate", q=text, alternatives=str(wanted), **EN_FR)
        assert answer == {"translatedText": usual, "alternatives": others[:wanted]}


def test_formality_can_be_chosen(server):
    answer = server.call("POST", "/translate", q="Where are you?", formality="formal", **EN_FR)
    assert "vous" in answer["translatedText"]


def test_errors_have_the_same_words_and_status(server):
    cases = [
        ({"q": "", "source": None}, "Invalid request: missing q parameter"),
        ({"source": None}, "Invalid request: missing source parameter"),
        ({"target": None}, "Invalid request: missing target parameter"),
        ({"alternatives": "some"}, "Invalid request: alternatives parameter is not a number"),
        ({"source": "xx"}, "xx is not supported"),
        ({"target": "auto"}, "auto is not supported"),
        ({"format": "pdf"}, "pdf format is not supported"),
        ({"q": "a" * 50_001}, "Invalid request: request (50001) exceeds text limit (50000)"),
        ({"q": ["a" * 30_000] * 2}, "Invalid request: request (60000) exceeds text limit (50000)"),
        ({"q": ["a"] * 1_001}, "Invalid request: request (1001) exceeds text limit (1000)"),
        ({"q": [["a"]]}, "Invalid request: q parameter is not a text or a list of texts"),
        ({"q": "<b>" * 201, "format": "html"}, "Invalid request: the HTML is nested more than 200 deep"),
    ]
    for change, error in cases:
        response = server.http.post("/translate", json={"q": CAT, **EN_FR, **change})
        assert (response.status_code, response.json()) == (400, {"error": error})
    for body in (b"[]", b"{", b'{"q": "\xff"}', rb'{"q": "\ud800"}', b'{"q":' + b"[" * 100_000):
        response = server.http.post("/detect", content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()) == (400, {"error": "Invalid JSON format"})
    assert server.http.get("/translate").status_code == 405


def test_clients_can_read_the_limit_and_the_health(server):
    settings = server.call("GET", "/frontend/settings")
    assert (settings["charLimit"], settings["keyRequired"]) == (50_000, False)
    assert server.call("GET", "/health") == {"status": "ok"}


def test_html_keeps_its_tags_on_their_words(server):
    def translated(markup):
        return server.call("POST", "/translate", q=markup, format="html", **EN_FR)["translatedText"]

    car = translated('<p class="a">I bought a <b>red</b>\n   <a href="/?a=1&amp;b=2">car</a>.</p>')
    assert '<a href="/?a=1&amp;b=2">voiture</a> <b>rouge</b>.</p>' in car and car.startswith('<p class="a">J')
    kept = '<!-- a note --><script>if (a < b) say("hello")</script><pre>good morning</pre>'
    kept += '<div translate="no">Good night</div>'
    assert (
        translated(f"{kept}<td>{CAT}<br/>{CAT}</td>")
        == f"{kept}<td>Le chat est noir.<br/>Le chat est noir.</td>"
    )
    mixed = translated(
        'Please type <code>good <i>night</i></code> in the <em><b>window</b></em> <img src="a"/>'
    )
    for part in ("<code>good <i>night</i></code>", "<em><b>fenêtre</b></em>", '<img src="a"/>'):
        assert mixed.count(part) == 1
    assert "<script" not in translated("I wrote &lt;script&gt; in my message.")


def test_no_link_or_image_is_lost_or_nested_in_another(server):
    parts = ["<b>", "</b>", '<a href="{}">red</a>', '<a href="{}">the dog</a> ', '<img src="{}">', "<br>"]
    parts += ["<code>x {}</code>", ". ", ", ", "is ", "I like it ", "<i> </i>", "https://example.org "]
    choices = random.Random(1).choices
    pages = ["".join(part.format(n) for n, part in enumerate(choices(parts, k=10))) for _ in range(60)]
    pages.append('<a href="1">dog</a> ' * 1_100)
    answer = server.call("POST", "/translate", q=pages, format="html", **EN_FR)
    for before, after in zip(pages, answer["translatedText"], strict=True):
        for pattern, collect in ((r'href="\d"', set), (r'src="\d"|<code>x \d</code>', sorted)):
            assert collect(re.findall(pattern, before)) == collect(re.findall(pattern, after)), before
        assert not BeautifulSoup(after, "html.parser").select("a a") and "\ufffc" not in after, before


@pytest.fixture
def held(monkeypatch):
    """Holds the translator back until `release` is set, and notes who waits and each batch's size."""

    class Held:
        release, arrived, batches = threading.Event(), threading.Semaphore(0), []

    def translate_requests(self, requests, real=Translator.translate_requests):
        Held.batches.append(len(requests))
        assert Held.release.wait(60)
        return real(self, requests)

    def translate(*arguments, real=Inference.translate):
        Held.arrived.release()
        return real(*arguments)

    monkeypatch.setattr(Translator, "translate_requests", translate_requests)
    monkeypatch.setattr(Inference, "translate", translate)
    return Held


def test_concurrent_requests_share_batches_up_to_a_limit(server, held, monkeypatch):
    monkeypatch.setattr(routes, "MOST_AT_ONCE", 12)
    server.restart()

    def ask(number):
        return server.http.post("/translate", json={"q": f"I have {number} cats.", **EN_FR})

    with ThreadPoolExecutor(12) as clients:
        answers = clients.map(ask, range(20, 32))
        assert all(held.arrived.acquire(timeout=60) for _ in range(12))
        one_too_many = ask(2)
        held.release.set()
        assert all(f"{n} chats" in each.json()["translatedText"] for n, each in enumerate(answers, 20))
    assert sum(held.batches) == 12 and len(held.batches) <= 2
    assert (one_too_many.status_code, one_too_many.json()["error"][:9]) == (429, "Slowdown:")


def test_nothing_is_stored(server):
    server.call("POST", "/translate", q=CAT, **EN_FR)
    assert server.call("GET", "/chat/messages")["translations"] == []


def test_added_languages_are_served_in_the_directions_that_they_have(with_german, server):
    client = LibreTranslateAPI(server.url)
    targets = {language["code"]: language["targets"] for language in client.languages()}
    assert (targets["fr"], targets["de"]) == (["de", "en", "fr", "ro"], ["de"])
    assert "Zug" in client.translate(TRAIN, "fr", "de")
    assert server.http.post("/translate", json={"q": "Hallo", "source": "de", "target": "en"}).json() == {
        "error": "English (en) is not available as a target language from German (de)"
    }
