def test_evaluate_prints_scores_with_signatures_and_speed(tandem, tmp_path):
    pairs = tmp_path / "pairs.en-fr.tsv"
    pairs.write_text("The house is very small.\tLa maison est très petite.\nalone\n", "utf-8")
    result = tandem("evaluate", pairs, "--from", "fr", "--to", "en")
    assert "BLEU   100.0  nrefs:1|" in result.stdout
    assert "chrF   100.0  nrefs:1|" in result.stdout
    assert "sentences/s" in result.stdout
    assert "line 2" in result.stderr
