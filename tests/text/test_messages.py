"""Whole messages through the real models."""

import json
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from translator_core import LanguageError, Outcome, Request, TandemError, TooLongError
from translator_core.text.message import MAX_CHARACTERS


def passes(case, output):
    lower = output.lower()
    return (
        all(kept in output for kept in case.get("keep", []))
        and all(any(word in lower for word in words) for words in case.get("any", []))
        and not any(word in lower for word in case.get("none", []))
        and case.get("lines") in (None, output.count("\n") + 1)
        and len(output) <= case.get("max_ratio", 10) * len(case["text"])
        and (not case.get("same") or output == case["text"])
        and (not case.get("upper") or output == output.upper())
    )


def test_the_kinds_of_fault_that_users_report(translator, shared):
    cases = [json.loads(line) for line in (shared / "cases.jsonl").read_text("utf-8").splitlines()]
    failed = [case for case in cases if not passes(case, translator.translate(case["text"], case["to"]).text)]
    assert len(failed) <= 2, failed


@pytest.mark.parametrize(
    ("text", "to", "pattern"),
    [
        ("To do:\n1. milk\n  - two apples\n\nThanks!", "fr", r"\n1\. lait\n  - deux pommes\n\nMerci !$"),
        ("I went to the shop and bought\nsome bread for the kids.", "fr", r"achet\w+\ndu pain"),
        (
            "Copy a.md to b.md, rename c.py as d.py and mail e.pdf to @jo.",
            "fr",
            r"a\.md.*b\.md.*c\.py.*et .*@jo",
        ),
        ("This is *really* good.", "fr", r"\*(vraiment|très)\*"),
        ("My friend wrote 你好 on the wall.", "fr", r"ami.* 你好 .*mur"),
        ("See you at 5", "fr", r"\b(5|cinq) h"),
        ("I'll be there in ten", "fr", r"(dix|10) min"),
        ("Ça coûte soixante-quinze euros.", "en", r"seventy-five|75"),
        ("It costs £12.99 or €15.", "fr", r"12[.,]99 ?£.*15 ?€|£12\.99.*€15"),
        ("I saw Hope yesterday.", "fr", r"vu Hope"),
        ("M. Lapin habite à La Rochelle.", "en", r"Lapin lives .*La Rochelle"),
        ("Nguyễn is in London.", "fr", r"Nguyễn .*Londres"),
        ("ouiiiiii", "en", r"^ye(s|ah)$"),
        ("ouiiiiii trop bien !!!", "en", r"^ye(s|ah), .*!!!$"),
        ("ouiii mdrrrr", "en", r"^ye(s|ah),? lol$"),
        ("non non non pas ça", "en", r"^no no no not"),
        ("Joyeux anniversaire Rose 🎂🎉 gros bisous", "en", r"^Happy birthday, Rose 🎂🎉 [a-z]"),
        ("THE USA AND NASA agreed", "fr", r"(USA|ÉTATS-UNIS) ET LA NASA"),
        ("Are you coming? OK?", "fr", r"\? (D'accord|OK) \?$"),
        ("OK. I AM COMING.", "fr", r"^[^a-z]+$"),
        ("It's approx. 3 km. Take bus no. 12.", "fr", r"environ 3 km\..*bus n[°o] 12"),
        ("on se voit à 20h", "en", r"at (8(:00)? ?pm|20:00)"),
        ("See [the guide](https://a.org/b) for details.", "fr", r"\[[\w ]*guide[\w ]*\]\(https://a.org/b\) "),
        ("He asked again and again and again and again.", "fr", r"encore et encore"),
        ("mrc bcp", "en", r"^thank"),
        ("Brb gotta feed the cat", "fr", r"^Je reviens"),
        ("pain", "en", r"^bread$"),
        ("zigouigoui", "en", r"^zigouigoui$"),
        ("pamplemousse", "en", r"^grapefruit$"),
        ("thank you thank you thank you!", "fr", r"^merci merci merci !$"),
        ("omg asdkfjasldkf that's so funny", "fr", r" asdkfjasldkf.*drôle"),
        ("This is REALLY important for NASA.", "fr", r"(VRAIMENT|TRÈS) important.*NASA"),
        ("WHERE ARE YOU??? SEE https://a.org/Path", "fr", r"^OÙ [^a-z]+ \?\?\? [^a-z]+ https://a.org/Path$"),
        (
            "Good morning! Je suis déjà là. Thank you for the book.",
            "fr",
            r"^Bonjour ! Je suis déjà là\. Merci",
        ),
    ],
)
def test_a_message_keeps_what_it_must(translator, text, to, pattern):
    assert re.search(pattern, translator.translate(text, to).text)


@pytest.mark.parametrize("model", ["translator", "char_translator"])
@pytest.mark.parametrize(
    ("typed", "mirror"),
    [
        (str.upper, str.upper),
        (str.lower, str.lower),
        (lambda text: text.rstrip("."), lambda text: text.rstrip(".")),
        (lambda text: text.replace("'", "’").replace(" ", "\u00a0"), str),
        (lambda text: "\u200b".join(text).replace("fen", "fen\u00ad"), str),
        (lambda text: unicodedata.normalize("NFD", text), str),
        (lambda text: text.replace("ê", "e").replace("è", "e"), str),
    ],
)
def test_the_way_of_typing_changes_only_the_manner(request, model, typed, mirror):
    translator = request.getfixturevalue(model)
    text = "Mon frère n'a pas ouvert la fenêtre."
    assert translator.translate(typed(text), "en").text == mirror(translator.translate(text, "en").text)


def test_a_sentence_past_the_models_limit_loses_no_clause(translator):
    things = {
        "dog": "chien",
        "garden": "jardin",
        "train": "train",
        "doctor": "(médecin|docteur)",
        "sea": "mer",
    }
    clauses = [
        f"on that same cold day we all talked for a very long time about the {thing}" for thing in things
    ]
    output = translator.translate(", and ".join(clauses * 2) + ".", "fr").text
    assert re.search(".*".join([*things.values()] * 2), output)


@pytest.mark.parametrize(
    ("text", "outcome", "language"),
    [
        ("", Outcome.NOTHING_TO_TRANSLATE, "en"),
        (" 👍🏽 12:30 https://a.org\n", Outcome.NOTHING_TO_TRANSLATE, "en"),
        ("qwe rty uiop", Outcome.NOTHING_TO_TRANSLATE, "en"),
        ("Je suis déjà à la maison.", Outcome.ALREADY_IN_TARGET, "fr"),
        ("Hola, ¿cómo estás hoy?", Outcome.OTHER_LANGUAGE, "es"),
        ("Ciao bella, come stai?", Outcome.OTHER_LANGUAGE, "it"),
        ("Wie geht es dir?", Outcome.OTHER_LANGUAGE, "de"),
        ("Привет, как дела?", Outcome.OTHER_LANGUAGE, "ru"),
    ],
)
@pytest.mark.parametrize("source", [None, "en"])
def test_what_is_not_to_be_translated_comes_back_as_it_was(translator, text, outcome, language, source):
    result = translator.translate(text, "fr", source=source)
    assert (result.text, result.outcome, result.source_language) == (text, outcome, language)


def test_a_hint_settles_shared_words_and_nothing_else(translator):
    for word in ("ok", "pardon", "cool"):
        assert [translator.detect(word, hint) for hint in ("en", "fr")] == ["en", "fr"]
    assert translator.detect("see you tomorrow", "fr") == "en"
    assert translator.detect("你好", "fr") == "zh"
    assert [translator.detect(word) for word in ("ciao", "hola", "heel")] == ["it", "es", "en"]
    assert translator.detect("👍") is None


def test_detection_on_real_chat(translator, shared):
    lines = [
        (line.split("\t")[0], name[:2])
        for name in ("en-fr", "fr-en")
        for line in (shared / "eval" / f"chat.{name}.tsv").read_text("utf-8").splitlines()
    ]
    right = [(translator.detect(text) == language, len(text.split())) for text, language in lines]
    short = [is_right for is_right, words in right if words <= 3]
    assert sum(is_right for is_right, _ in right) >= 0.99 * len(right)
    assert sum(short) >= 0.96 * len(short)


def test_tu_and_vous(translator):
    tu, vous = (translator.translate("You are late.", "fr", formality=f).text for f in ("informal", "formal"))
    assert tu.startswith("Tu ")
    assert vous.startswith("Vous ")


def test_alternatives_differ_in_words_and_keep_the_spans(translator):
    text = "Can you help me with https://a.org? 🙂"
    texts = [translation.text for translation in translator.alternatives(text, "fr")]
    assert texts[0] == translator.translate(text, "fr").text
    assert len({tuple(re.findall(r"\w+", each.lower())) for each in texts}) == len(texts) == 3
    assert all(each.endswith("https://a.org ? 🙂") for each in texts)


def test_batches_and_threads_give_what_single_calls_give(translator):
    requests = [
        Request(text) for text in ("Hello!", "Il pleut. On reste ici ?", "😀", "I need @jo at 5.")
    ] * 3
    alone = [translator.translate(request.text) for request in requests]
    assert translator.translate_requests(requests) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(translator.translate, (request.text for request in requests))) == alone


def test_bad_requests_name_the_cause(translator):
    with pytest.raises(TooLongError, match="50,000"):
        translator.translate("a" * (MAX_CHARACTERS + 1))
    with pytest.raises(LanguageError, match="tandem models add Helsinki-NLP/opus-mt-en-de"):
        translator.translate("Hello", "de")
    with pytest.raises(TandemError, match="informal or formal"):
        translator.translate("Hello", formality="polite")
