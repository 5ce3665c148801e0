"""What holds for any input. The text is made up, but the models are the real ones."""

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from translator_core import Glossary, Style, split_correction

SPANS = [
    "https://example.org/a_b?c=1&d=2#top",
    "www.example.net/visite",
    "jo.doe+x@example.com",
    "@night_owl",
    "#plan_b",
    "/start@tandem_bot",
    "`ls -la | wc`",
    "notes_v2.pdf",
    "👩🏽‍🚀",
    "🇨🇦",
    "7️⃣",
    ";-)",
    "AB-20931-Z",
    "9001234567",
    "дружба",
    "\ue000",
]
PHRASES = [
    "please read",
    "I think that",
    "We will come tomorrow.",
    "Is it far?",
    "and",
    "THIS IS GREAT",
    "je ne sais pas",
    "no no no no",
    "sooooo good",
    "*really*",
    "at 5,",
    "Dr. Hope",
    "the red car",
    '"yes"',
    "(maybe)",
    "...",
]
BREAKS = ["\n", "\n\n", "\r\n", "\n- ", "\n  2. ", "\n\t", "\u2028"]

quick = settings(max_examples=120, deadline=None, derandomize=True, database=None)
messages = st.lists(st.sampled_from(SPANS + PHRASES * 2 + BREAKS), max_size=14).map(" ".join)
wrapped = st.lists(st.sampled_from(PHRASES + BREAKS[:3]), max_size=14).map(
    lambda parts: regex.sub(r" ?([\r\n]+) ?", r"\1", " ".join(parts))
)
fragments = st.sampled_from([*SPANS, *PHRASES, *BREAKS, *" .,'\"*_()«»\u0301\u200b\ud83d"])
anything = st.lists(fragments | st.text(max_size=4), max_size=12).map("".join)


def line_breaks(text):
    return regex.findall(r"\r\n|[\n\r\v\f\x85\u2028\u2029]", text)


@pytest.mark.parametrize("model", ["translator", "char_translator"])
def test_protected_spans_come_back_once_each(request, model):
    translator = request.getfixturevalue(model)

    @settings(quick, max_examples=quick.max_examples // (3 if model == "char_translator" else 1))
    @given(messages)
    def check(text):
        output = translator.translate(text, "fr").text
        assert [output.count(span) for span in SPANS] == [text.count(span) for span in SPANS]

    check()


@quick
@given(messages | wrapped | anything)
def test_lines_survive(translator, text):
    output = translator.translate(text, "fr").text
    assert line_breaks(output) == line_breaks(text)
    assert output.count("\n- ") == text.count("\n- ")
    assert output.count("\n  2. ") == text.count("\n  2. ")


@quick
@given(anything, st.data())
def test_ranges_stay_inside_the_text_and_no_mark_leaks(translator, text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in "ab")
    style = Style(start, end, "label", verbatim=data.draw(st.booleans()), hidden=data.draw(st.booleans()))
    result = translator.translate(text, styles=[style], glossary=Glossary({"red car": "bolide", "yes": None}))
    assert set(regex.findall(r"\p{Co}", result.text)) <= set(text)
    assert len(result.text) <= 3 * len(text) + 30
    assert all(0 <= style.start < style.end <= len(result.text) for style in result.styles)
    if style.verbatim and start < end:
        assert [result.text[s.start : s.end] for s in result.styles] == [text[start:end]]
    for alignment in result.alignments:
        assert all(0 <= start < end <= len(result.text) for start, end in alignment.target_spans)
        assert alignment.weights.shape == (len(alignment.target_spans), len(alignment.source_spans))
        assert alignment.weights.sum(axis=1) == pytest.approx(1, abs=1e-3)


@quick
@given(anything | messages, anything)
def test_any_correction_can_be_stored_and_served(translator, text, fixed):
    known = {correction.key: correction for correction in split_correction(text, fixed, "fr")}
    output = translator.translate(text, "fr", corrections=known.get).text
    assert set(regex.findall(r"\p{Co}", output)) <= set(text + fixed)
