import pytest

from tests.models import copy_of
from translator_core import ModelError, Translator, catalogue, pool


@pytest.fixture
def installed(tandem, tmp_path):
    result = tandem("models", "add", copy_of("char", tmp_path / "mine"))
    assert "tandem models use mine" in result.stdout


def active():
    return Translator().version.partition("@")[0]


def test_versions_are_used_rolled_back_and_removed(tandem, installed):
    assert active() == "word"
    assert tandem("models", "use", "mine").returncode == 0
    assert active() == "mine"
    assert tandem("models", "list").stdout.startswith("active  mine@")
    assert "is active" in tandem("models", "remove", "mine").stderr
    assert tandem("models", "rollback").stdout == "word is active.\n"
    assert "Nothing to roll back" in tandem("models", "rollback").stderr


def test_a_damaged_model_is_listed_and_can_be_removed(tandem, tandem_home, installed):
    (tandem_home / "models" / "mine" / "weights.safetensors").write_bytes(b"oops")
    assert "broken  mine" in tandem("models", "list").stdout
    assert tandem("models", "remove", "mine").returncode == 0
    assert catalogue.installed_names() == []
    assert active() == "word"


@pytest.mark.parametrize("name", ["word", "../up", ".hidden", ""])
def test_a_name_stays_inside_the_data_folder_and_is_not_taken(name):
    with pytest.raises(ModelError), catalogue.installing(name):
        pass


def test_a_failed_installation_leaves_nothing(tandem, tandem_home, tmp_path):
    (copy_of("char", tmp_path / "mine") / "vocabulary.spm").write_bytes(b"oops")
    assert "vocabulary.spm" in tandem("models", "add", tmp_path / "mine").stderr
    assert list((tandem_home / "models").iterdir()) == []


def test_the_draft_of_a_killed_run_is_deleted_by_the_next(tandem_home):
    (tandem_home / "models" / ".drafts" / "tuned").mkdir(parents=True)
    with pytest.raises(KeyboardInterrupt), catalogue.installing("next") as draft:
        assert list(draft.parent.iterdir()) == [draft]
        raise KeyboardInterrupt
    assert list((tandem_home / "models").iterdir()) == []


def test_a_rollback_changes_the_model_after_a_removal(tandem_home):
    (tandem_home / "models").mkdir(parents=True)
    copy_of("char", tandem_home / "models" / "mine", max_tokens=99)
    for name in ("char", "mine", "char"):
        catalogue.use(name)
    catalogue.remove("mine")
    assert catalogue.rollback() == "word"


def test_the_least_recently_used_model_leaves_when_the_budget_is_spent(monkeypatch, tmp_path):
    first, second, third = (catalogue.open_model(copy_of("char", tmp_path / name)) for name in "abc")
    monkeypatch.setenv("TANDEM_MODEL_MEMORY_MB", "50")  # two of these
    engines = [pool.engine_for(first), pool.engine_for(second)]
    assert pool.engine_for(first) is engines[0]
    pool.engine_for(third)
    assert pool.engine_for(first) is engines[0]
    assert pool.engine_for(second) is not engines[1]
