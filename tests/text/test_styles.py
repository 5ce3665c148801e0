import pytest

from translator_core import Style, TandemError


def styled(translator, marked, to="fr", **kind):
    """The translation of a text with one |styled| range, and what the style covers in it."""
    start, end = marked.index("|"), marked.rindex("|") - 1
    result = translator.translate(marked.replace("|", ""), to, styles=[Style(start, end, "mark", **kind)])
    assert {style.label for style in result.styles} == {"mark"}
    return result.text, [result.text[style.start : style.end] for style in result.styles]


@pytest.mark.parametrize(
    ("marked", "covered"),
    [
        ("😀 Hello.\nI bought a |red| car.", "rouge"),
        ("Look at |https://a.org| now", "https://a.org"),
        ("Hi. |Thank you!| Bye.", "Merci !"),
    ],
)
def test_a_style_lands_on_the_matching_words(translator, marked, covered):
    assert styled(translator, marked)[1] == [covered]


def test_a_verbatim_range_is_not_translated(translator):
    text, covered = styled(translator, "Type |open the door| to start the game.", verbatim=True)
    assert covered == ["open the door"]
    assert "jeu" in text or "partie" in text


@pytest.mark.parametrize("model", ["translator", "char_translator"])
@pytest.mark.parametrize(
    ("marked", "secrets"),
    [
        ("I think |he dies| at the end.", ["meurt"]),
        ("The winner is |the black cat|, I think.", ["chat", "noir"]),
        ("She |did not| win the game.", ["pas"]),
        ("The code is |4821|.", ["4821"]),
    ],
)
def test_a_spoiler_stays_covered_and_the_rest_shows(request, model, marked, secrets):
    text, covered = styled(request.getfixturevalue(model), marked, hidden=True)
    assert all(secret in " ".join(covered) for secret in secrets)
    assert len("".join(covered)) < len(text)


def test_the_alignment_pairs_words_across_the_whole_message(translator):
    result = translator.translate("Hello!\n- @jo has a red car", "fr")
    alignment = result.alignments[1]
    pairs = {
        result.text[slice(*span)]: result.source_text[slice(*alignment.source_spans[row.argmax()])]
        for span, row in zip(alignment.target_spans, alignment.weights, strict=True)
    }
    assert (pairs["@jo"], pairs["rouge"], pairs["voiture"]) == ("@jo", "red", "car")


def test_a_range_outside_the_text_is_refused(translator):
    with pytest.raises(TandemError, match="outside the text"):
        translator.translate("Hello", styles=[Style(2, 9, "bold")])
