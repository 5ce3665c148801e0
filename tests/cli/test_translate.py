import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image


def test_text_is_translated_the_other_way(tandem):
    assert tandem("translate", "Thank", "you.").stdout == "Merci.\n"
    assert "cold" in tandem("translate", "--model", "char", "--beam", 3, "Il fait très froid ici.").stdout


def test_each_input_line_gives_one_output_line(tandem):
    result = tandem("translate", "--to", "fr", stdin="\ufeffThank you.\r\n\r\n👍\nGood night.".encode())
    assert result.stdout.split("\n") == ["Merci.", "", "👍", "Bonne nuit.", ""]


def test_a_typed_line_is_answered_before_the_input_ends():
    command = [Path(sys.executable).with_name("tandem"), "translate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("Thank you.", file=process.stdin, flush=True)
        assert process.stdout.readline() == "Merci.\n"


@pytest.mark.parametrize(
    ("line", "cause"), [(b"caf\xe9", "UTF-8"), (b"a" * 1_000_000, "characters")], ids=["encoding", "length"]
)
def test_a_bad_line_is_named_after_the_good_ones_are_translated(tandem, line, cause):
    result = tandem("translate", stdin=b"Thank you.\n" + line + b"\nGood night.\n")
    assert (result.returncode, result.stdout) == (1, "Merci.\n")
    assert "Line 2" in result.stderr
    assert cause in result.stderr


def test_attention_is_drawn(tandem, tmp_path):
    assert tandem("translate", "--attention", tmp_path / "out.png", "The red car.").returncode == 0
    assert Image.open(tmp_path / "out.png").format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "nowhere", "Hello"], "No model 'nowhere'"),
        (["--to", "de", "Hello"], "de"),
        (["--attention", "out.png"], "TEXT"),
        (["--attention", "no/such/folder.png", "Hello"], "no/such/folder.png"),
    ],
)
def test_a_mistake_gets_one_line(tandem, tmp_path, arguments, cause):
    result = tandem("translate", *arguments, cwd=tmp_path)
    assert result.returncode == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
