import csv
import gzip
import io
import json
import lzma
import zipfile

import pytest

from translator_core.training.corpus import Corpus, CorpusError

PAIRS = [
    ("Go.", "Va !"),
    ('"Hi," she said.', '"Salut", dit-elle.'),
    ("Yes, sir; at once.", "Oui, monsieur ; tout de suite."),
    ("It is summer.", "C'est l'été."),
]
CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #1 (a) & #2 (b)"


def lines(template):
    return "".join(template.format(en=en, fr=fr, n=n) + "\n" for n, (en, fr) in enumerate(PAIRS))


def table(*above, flip=False, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*above, *(pair[::-1] if flip else pair for pair in PAIRS)])
    return text.getvalue()


def json_lines(row):
    return "".join(json.dumps(row(en, fr)) + "\n" for en, fr in PAIRS)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def corpus(folder, name, content, source="en", target="fr"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Corpus(folder / name, source, target)


TSV = lines("{en}\t{fr}")
FORMS = {
    "plain.tsv": TSV,
    "backwards.fr-en.tsv": lines("{fr}\t{en}"),
    "Sentence pairs in French-English - 2026.tsv": "\ufeff" + lines("1{n}\t{fr}\t2{n}\t{en}"),
    "labelled.txt": lines("fra\teng\t{fr}\t{en}"),
    "fra-eng.zip": zipped({"_about.txt": "Notes", "fra.txt": lines("{en}\t{fr}\t" + CREDIT)}),
    "opus.zip": zipped({"README": "Notes", "a.fr": lines("{fr}"), "a.en": lines("{en}")}),
    "no-credits.fra-eng.zip": zipped({"fra-eng/_about.txt": "Notes", "fra-eng/fra.txt": TSV}),
    "french-first.tsv": lines("{fr}\t{en}"),
    "locales.csv": table(["fr_FR", "en-US"], flip=True),
    "brackets.csv": table(["Target (French)", "English (US)"], flip=True),
    "prefixed.csv": table(["translation.fr", "src_en"], flip=True),
    "kaggle.csv": table(["French words/sentences", "English words/sentences"], flip=True),
    "packed.tsv.gz": gzip.compress(TSV.encode()),
    "packed.tsv.XZ": lzma.compress(TSV.encode()),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "quoted.tsv": table(delimiter="\t", quoting=csv.QUOTE_ALL),
    "old-mac.tsv": TSV.replace("\n", "\r"),
    "bare.csv": table(),
    "titled.csv": table(["My pairs", ""], [], ["Français ", "ENGLISH"], flip=True, delimiter=";"),
    "generic.csv": "sep=,\n" + table(["Target", "Source"], flip=True) + ",\n,\n",
    "keys.jsonl": json_lines(lambda en, fr: {"id": 1, "fr": fr, "en": en}),
    "nested.jsonl": json_lines(lambda en, fr: {"translation": {"en": en, "fr": fr}}),
    "lists.jsonl": json_lines(lambda en, fr: [en, fr]),
    "feedback.jsonl": json_lines(
        lambda en, fr: {"source": fr, "target": en, "source_language": "fr", "target_language": "en"}
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(tmp_path, name):
    pairs = corpus(tmp_path, name, FORMS[name])
    assert [pair[:2] for pair in pairs] == PAIRS
    assert pairs.skipped.report() == []


@pytest.mark.parametrize("languages", [("fr", "en"), ("fra", "eng")])
@pytest.mark.parametrize("name", ["fra-eng.zip", "no-credits.fra-eng.zip", "titled.csv"])
def test_the_other_direction_swaps_the_sides(tmp_path, name, languages):
    pairs = corpus(tmp_path, name, FORMS[name], *languages)
    assert [(pair.target, pair.source) for pair in pairs] == PAIRS


def test_the_name_gives_the_order_where_the_words_do_not(tmp_path):
    assert [pair[:2] for pair in corpus(tmp_path, "a.fr-en.tsv", "Tom !\tTom!\n")] == [("Tom!", "Tom !")]


def test_aligned_files_may_be_zipped_and_in_either_order(tmp_path):
    english, french = tmp_path / "a.fr-en.en.zip", tmp_path / "a.fr-en.fr.zip"
    english.write_bytes(zipped({"a": lines("{en}")}))
    french.write_bytes(zipped({"a": lines("{fr}")}))
    for first, second in ((english, french), (french, english)):
        assert [pair[:2] for pair in Corpus(first, "en", "fr", second)] == PAIRS


def test_aligned_files_must_be_equally_long(tmp_path):
    (tmp_path / "a.en").write_text(lines("{en}"))
    (tmp_path / "a.fr").write_text(lines("{fr}") + "\n", encoding="utf-8")
    pairs = Corpus(tmp_path / "a.en", "en", "fr", tmp_path / "a.fr")
    assert [pair[:2] for pair in pairs] == PAIRS
    (tmp_path / "a.en").write_text(lines("{en}") + "One.\nTwo.\n")
    with pytest.raises(CorpusError, match="not aligned"):
        list(pairs)


def test_a_column_may_limit_the_direction(tmp_path):
    pairs = corpus(tmp_path, "a.tsv", "u ok\tÇa va ?\ten-fr\nYes.\tOui.\tboth\nWhy?\tpk\tfr-en\n")
    assert [pair.suits for pair in pairs] == ["forward", "both", "backward"]


def test_unusable_rows_are_reported_by_line(tmp_path):
    pairs = corpus(tmp_path, "a.tsv", b"Alone\n\n\tSeul\nTea\tTh\xe9\n" + TSV.encode() * 5)
    assert len(list(pairs)) == 20
    assert pairs.skipped.report() == [
        "Skipped 2 rows (one side is missing): lines 1, 3",
        "Skipped 1 row (not UTF-8): line 4",
    ]


@pytest.mark.parametrize("header", ["en,fr\n", "\n"])
def test_a_badly_quoted_row_costs_only_itself(tmp_path, header):
    rows = 'Yes.,Oui.\n"Go.,Va.\nNo.,Non.\nWell, then.,Alors.\nStop.,"Arrête,\ntoi."\n"Hi.,Salut.\n'
    pairs = corpus(tmp_path, "a.csv", header + rows + "Why?,Pourquoi ?\n" * 3)
    assert [(pair.line, pair.source) for pair in pairs][:4] == [
        (2, "Yes."),
        (4, "No."),
        (6, "Stop."),
        (9, "Why?"),
    ]
    assert pairs.skipped.report() == [
        "Skipped 2 rows (a quote is not closed): lines 3, 8",
        "Skipped 1 row (too many columns; a cell needs quotes): line 5",
    ]


def test_a_long_run_of_digits_is_read(tmp_path):
    digits = "1" * 20_000
    assert next(iter(corpus(tmp_path, "a.tsv", f"{digits} cats\t{digits} chats\n"))).target.endswith("chats")


def test_a_stray_quote_between_tabs_swallows_nothing(tmp_path):
    pairs = corpus(tmp_path, "a.tsv", '"Go.\tVa.\nYes.\tOui.\nNo."\tNon.\n"Hi."\t"Salut."\n')
    assert [pair.source for pair in pairs] == ['"Go.', "Yes.", 'No."', '"Hi."']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.tsv", "", "no sentence pairs"),
        ("one-column.txt", lines("{en}"), "one side is missing"),
        ("latin.tsv", TSV.encode("latin-1"), "Save it as UTF-8"),
        ("german.csv", table(["en", "de"]), "columns are en and de"),
        ("array.json", json.dumps([{"en": "a", "fr": "b"}], indent=1), "JSON Lines"),
        ("keys.jsonl", json_lines(lambda en, fr: {"a": en, "b": fr}), "no keys en and fr"),
        ("cut.tsv.gz", gzip.compress(TSV.encode())[:30], "Cannot read"),
        ("two.zip", zipped({"a.tsv": TSV, "b.tsv": TSV}), "2 data files"),
        ("sentences.csv", "1\teng\tGo.\n2\tfra\tVa !\n3\tdeu\tGeh!\n", "not pairs"),
        ("endless.tsv", "a" * 200_000, "line of over"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_used_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(CorpusError, match=message):
        list(corpus(tmp_path, name, content))
