from pathlib import Path

import pytest

SHARED = Path(__file__).parent.parent.parent / "shared"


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
