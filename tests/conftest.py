import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).parent.parent.parent / "shared"


@pytest.fixture(scope="session", autouse=True)
def _no_real_home(tmp_path_factory):
    """Fixtures that outlive a test must not see the developer's own models either."""
    os.environ["TANDEM_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def tandem_home(tmp_path, monkeypatch):
    """Each test has its own data folder. The compile cache is keyed by content, so all share it."""
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the outside corpora in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def translator():
    from translator_core import Translator

    return Translator("word")


@pytest.fixture(scope="session")
def char_translator():
    from translator_core import Translator

    return Translator("char")


@pytest.fixture(scope="session")
def captioner():
    from translator_core.captioning.captioner import Captioner

    return Captioner()


@pytest.fixture(scope="session")
def tandem():
    """Runs the real command."""

    def run(*arguments, stdin=b"", **options):
        command = [Path(sys.executable).with_name("tandem"), *map(str, arguments)]
        result = subprocess.run(command, input=stdin, capture_output=True, **options)
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        return result

    return run


@pytest.fixture(scope="session")
def hub_extra():
    if not importlib.util.find_spec("transformers") and not os.environ.get("CI"):
        pytest.skip("needs the hub extra")


@pytest.fixture(scope="session")
def t5_folder(hub_extra, tandem, tmp_path_factory):
    """The real t5-small, as `tandem models add` leaves it."""
    home = tmp_path_factory.mktemp("t5")
    result = tandem("models", "add", "google-t5/t5-small", env=os.environ | {"TANDEM_HOME": str(home)})
    assert result.returncode == 0, result.stderr
    return home / "models" / "t5-small"
