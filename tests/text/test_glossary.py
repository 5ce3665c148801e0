import pytest

from translator_core import Glossary, GlossaryError, Style, Term

TEAM = Glossary(
    {
        "standup": "point quotidien",
        "sprint review": "revue de sprint",
        "app": "appli",
        "scrum": "la mêlée",
        "tickets": "fiches",
        "meeting": "réu",
        "pull request": None,
    }
)


@pytest.mark.parametrize(
    ("text", "to", "expected"),
    [
        ("The standup is cancelled.", "fr", "Le point quotidien est annulé."),
        ("The Sprint Review is cancelled.", "fr", "La revue de sprint est annulée."),
        ("THE APP IS SLOW", "fr", "L'APPLI EST LENTE"),
        ("My scrum is too long", "fr", "Ma mêlée est trop longue"),
        ("Close the tickets.", "fr", " les fiches."),
        ("I missed the meeting.", "fr", " la réu."),
        ("standup", "fr", "point quotidien"),
        ("Please read my Pull Request.", "fr", " Pull Request"),
        ("Le point quotidien est fini.", "en", "The standup is "),
        ("Je suis au standup.", "en", " standup."),
    ],
)
def test_a_term_comes_out_in_a_grammatical_sentence(translator, text, to, expected):
    assert expected in translator.translate(text, to, glossary=TEAM).text


def test_terms_match_whole_words_outside_links_and_code(translator):
    text = "I want an apple from https://a.org/app, so type app"
    code = Style(len(text) - 3, len(text), "code", verbatim=True)
    assert translator.translate(text, "fr", glossary=TEAM, styles=[code]) == translator.translate(
        text, "fr", styles=[code]
    )


def test_stated_languages_keep_a_term_to_its_pair(translator):
    german = Glossary([Term("dog", "Hund", ("en", "de"))])
    assert "chien" in translator.translate("The dog is here.", "fr", glossary=german).text


def test_the_char_model_takes_a_glossary_too(char_translator):
    assert "point quotidien" in char_translator.translate("I like the standup.", "fr", glossary=TEAM).text


@pytest.mark.parametrize(
    "data",
    [
        "standup,réunion\nbacklog,\n".encode(),
        "standup;réunion\r\nbacklog;\r\n".encode("utf-8-sig"),
        "Our words\n\nTerm\tTranslation\nstandup\tréunion\n\nbacklog\n".encode("utf-16"),
        "Note,Traduction,Terme\nx,réunion,standup\n,,backlog\n".encode(),
        "standup = réunion\nbacklog\n".encode(),
    ],
)
def test_files_as_people_save_them(data):
    assert list(Glossary.from_csv(data)) == [Term("standup", "réunion"), Term("backlog")]


def test_a_header_of_languages_gives_the_terms_theirs():
    assert list(Glossary.from_csv(b"Anglais;French\nlunch;repas")) == [Term("lunch", "repas", ("en", "fr"))]


def test_an_export_is_safe_in_a_spreadsheet_and_reads_back():
    terms = [Term("=cmd|x", '+a, "b"; c', ("en", "fr")), Term("@all"), Term("term", "translation")]
    data = Glossary(terms).to_csv()
    assert b"\n'=cmd" in data
    assert b"\"'+a" in data
    assert list(Glossary.from_csv(data)) == terms


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "no terms"), (b"a,b\n,c\n", "Line 2"), (b"a," + b"b" * 300, "200"), (b"caf\xe9,x\n", "UTF-8")],
)
def test_a_bad_file_names_the_cause(data, cause):
    with pytest.raises(GlossaryError, match=cause):
        Glossary.from_csv(data)


def test_the_command_takes_a_glossary(tandem, tmp_path):
    (tmp_path / "terms.csv").write_bytes(TEAM.to_csv())
    result = tandem("translate", "--glossary", tmp_path / "terms.csv", "I missed the standup.")
    assert "le point quotidien" in result.stdout
