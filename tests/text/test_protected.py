import pytest

from translator_core.text.masking import mask_pair
from translator_core.text.protected import MARK, mask


def protected(text):
    masked = mask(text)
    return [text[slice(*masked.origins[mark.start()])] for mark in MARK.finditer(masked.text)]


@pytest.mark.parametrize(
    "span",
    [
        "https://fr.wikipedia.org/wiki/Chat_(animal)",
        "example.org/a?b=c",
        "léa.b+x@mail.example.com",
        "@tandem_bot",
        "#été2027",
        "/tr@tandem_bot",
        "`a. B`",
        "```\nprint(1)\n```",
        "src/main.rs",
        "C:\\Users\\jo\\cv.docx",
        "--dry-run",
        "my_variable",
        "reset()",
        "C++",
        "+33 6 12 34 56 78",
        "555-0142",
        "1.2.3",
        "1Z999AA10123456784",
        "0042",
        "m²",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "🧑🏿‍🤝‍🧑🏻",
        ":-P",
        "¯\\_(ツ)_/¯",
    ],
)
def test_a_span_is_found_whole_and_without_the_punctuation_around_it(span):
    assert protected(f"Look at {span}, then ({span}) and {span}.") == [span] * 3


@pytest.mark.parametrize(
    "text",
    [
        "See you at 5pm, 17h30 or 9 a.m. in the U.S.A.",
        "It costs 1 200 000 €, $1,249.50 or 850€/mois.",
        "The 2nd 10-year-old ran 3.5km and/or walked.",
        "ok.see you",
        "Note: désolé(e), c'est-à-dire 20 °C",
    ],
)
def test_prose_is_left_to_the_model(text):
    assert protected(text) == []


def test_training_pairs_lose_their_links_handles_and_long_numbers():
    assert mask_pair(
        "Call @bo on 06 12 34 56 78 or x@y.org", "Appelle @bo au 0612345678 ou 98 765", "AB"
    ) == (
        "Call A on B or",
        "Appelle A au B ou",
    )
