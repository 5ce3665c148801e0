import pytest

from bot.operations.lock import AlreadyRunningError, single_instance


def test_the_lock_admits_one_holder_at_a_time(database_url):
    with (
        single_instance(database_url),
        pytest.raises(AlreadyRunningError, match="already running"),
        single_instance(database_url),
    ):
        pass
    with single_instance(database_url):
        pass


def test_another_path_to_the_same_file_is_the_same_lock(sqlite_url, tandem_home, tmp_path):
    with single_instance(sqlite_url):
        (tmp_path / "link").symlink_to(tandem_home)
        with pytest.raises(AlreadyRunningError), single_instance(f"sqlite:///{tmp_path}/link/tandem.db"):
            pass
