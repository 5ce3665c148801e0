import pytest

from translator_core.text.cleaning import clean
from translator_core.text.protected import mask
from translator_core.text.sentences import split


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Roy has 3.5 hours.", " ", "Mrs. J. Li doesn't!"],
        ["M. Roy arrive dans env. 5 min.", " ", "Voir p. 3."],
        ["Ask me.", " ", "I said no.", " ", "maybe later"],
        ["Well... i think so...", " ", "Do you?"],
        ["Good night", " 😴 ", "Sleep well"],
        ["I love 🍕 so much"],
        ["So tired", " 😴 ", "going to bed", " :) ", "good night", "🌙⭐ ", "bye"],
        ["I 😍 the 😂 emoji"],
        ["no no no", " ", "not that"],
        ["very very very good"],
        ["Things to bring", "\n", "beach towel", "\n", "water"],
        ["I have to say\nthat the bus\nis late."],
        ['He said "Go. Now." and left.'],
        ["I'm here.", "", "Where are you?"],
        ["Read https://a.org/B.C first.", " ", "Thanks"],
        ["To do:", "\n1. ", "buy milk", "\n   b) ", "call mum", "\n- [x] ", "sleep"],
        ["We walked to the old station and\nthen took the train.", "\n", "Bye"],
        ["hi", "\n", "how are you", "\n", "see you later"],
    ],
)
def test_sentences_and_what_lies_between_them(sentences):
    text = "".join(sentences)
    assert [text[slice(*sentence.span)] for sentence in split(clean(mask(text)))] == sentences[::2]
