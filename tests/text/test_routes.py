"""More languages, with the real t5-small, which knows no placeholders."""

import shutil

import pytest

from translator_core import LanguageError, Outcome, Style, Translator, catalogue


@pytest.fixture
def polyglot(t5_folder, tandem_home):
    shutil.copytree(t5_folder, tandem_home / "models" / "t5-small")
    catalogue.add("t5-small")
    return Translator()


def test_each_pair_goes_to_its_model(polyglot):
    french, german = (polyglot.translate("The house is small.", to) for to in ("fr", "de"))
    assert (french.model_version[:5], german.model_version[:9]) == ("word@", "t5-small@")
    assert "Haus" in german.text
    assert (polyglot.has_formality("fr"), polyglot.has_formality("de")) == (True, False)
    assert polyglot.translate("Das Haus ist klein.", "de").outcome == Outcome.ALREADY_IN_TARGET
    assert polyglot.detect("Casa este foarte mică.") == "ro"
    with pytest.raises(LanguageError, match="opus-mt-de-en"):
        polyglot.translate("Das Haus ist klein.", "fr", source="de")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Hello 😀\n- @jo saw the dog at https://a.org/x\n- ask @al, @bo or #team about `x y`", "dog"),
        (
            "Salut 😀\n- @jo a vu le chien sur https://a.org/x\n- demande à @al, @bo ou #team pour `x y`",
            "chien",
        ),
    ],
)
def test_spans_lines_and_spoilers_survive_directly_and_through_english(polyglot, text, secret):
    start = text.index(secret)
    result = polyglot.translate(text, "de", styles=[Style(start, start + len(secret), 0, hidden=True)])
    for kept in (" 😀\n- ", "@jo", "https://a.org/x", "@al", "@bo", "#team", "`x y`"):
        assert result.text.count(kept) == 1
    assert result.text.count("\n") == 2
    assert any("Hund" in result.text[style.start : style.end] for style in result.styles)
    assert len(result.alignments) >= 3
