from hypothesis import given, settings
from hypothesis import strategies as st
from telegram import MessageEntity

from bot.styled import Styled, join
from bot.telegram import entities

WORDS = st.sampled_from(["word ", "é😀 ", "Fin. ", "\n", "👨‍👩‍👧" * 300, "x" * 1500, "a b " * 200])


def covered(styled):
    return "".join("".join(styled.text[s.start : s.end].split()) for s in styled.styles)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(WORDS, st.booleans()), min_size=1, max_size=30))
def test_splitting_fits_telegram_and_loses_no_text_or_style(parts):
    whole = join(entities.marked(word, "spoiler") if hidden else word for word, hidden in parts).strip()
    pieces = entities.split(whole)
    assert all(0 < len(piece.text.encode("utf-16-le")) <= 2 * 4096 for piece in pieces)
    assert "".join(join(pieces).text.split()) == "".join(whole.text.split())
    assert covered(join(pieces)) == covered(whole)
    assert not any(piece.text.startswith("\u200d") or piece.text.endswith("\u200d") for piece in pieces)


def test_entities_past_the_hundredth_go_to_the_next_message():
    pieces = entities.split(join([entities.marked("secret", "spoiler")] * 150, ". "))
    assert [len(piece.styles) for piece in pieces] == [100, 50]


def test_offsets_count_utf_16_units_outside_and_code_points_inside():
    link = MessageEntity("text_link", 5, 4, url="https://example.org/")
    styled = entities.from_telegram("😀😀 a😀b", [link])
    assert covered(styled) == "a😀b"
    [moved] = entities.to_telegram(join([Styled("😀"), styled]))
    assert (moved.offset, moved.length, moved.url) == (7, 4, link.url)
