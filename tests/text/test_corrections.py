import pytest

from translator_core import Style, split_correction

FIXED = [
    ("Ping me, @jo. See https://a.org for more.", "Fais-moi signe, @jo. La suite sur https://a.org ici."),
    ("Hi. Break a leg!", "Salut et bon courage !"),
    ("I AM BEAT", "JE SUIS CREVÉ"),
    ("my bad", "Au temps pour moi !"),
]
KNOWN = {c.key: c for text, fixed in FIXED for c in split_correction(text, fixed, "fr")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *FIXED,
        ("ping me", "fais-moi signe"),
        ("PING ME @al!", "FAIS-MOI SIGNE, @al !"),
        ("@al, ping me?", "@al, fais-moi signe ?"),
        ("Thanks! See www.b.org for more 😀\nThanks!", "Merci ! La suite sur www.b.org ici 😀\nMerci !"),
        ("Yes. Hi. Break a leg.", "Oui. Salut et bon courage."),
        ("I am beat.", "Je suis crevé."),
    ],
)
def test_a_corrected_sentence_is_used_however_it_is_typed(translator, text, expected):
    assert translator.translate(text, "fr", corrections=KNOWN.get).text == expected


def test_other_sentences_and_languages_are_not_touched(translator):
    for text, to in (("Ping me tomorrow.", "fr"), ("my bad", "en")):
        assert translator.translate(text, to, corrections=KNOWN.get) == translator.translate(text, to)


def test_a_spoiler_in_a_corrected_sentence_is_covered(translator):
    result = translator.translate(
        "I am beat", "fr", corrections=KNOWN.get, styles=[Style(2, 4, 0, hidden=True)]
    )
    assert [(style.start, style.end) for style in result.styles] == [(0, len(result.text))]


def test_a_styled_mention_can_change(translator):
    [fixed] = split_correction("Ask Jo Li today", "Vois Jo Li ce jour", "fr", [Style(4, 9, 0, verbatim=True)])
    styles = [Style(4, 6, 0, verbatim=True)]
    result = translator.translate("Ask Al today", "fr", corrections={fixed.key: fixed}.get, styles=styles)
    assert result.text == "Vois Al ce jour"
