import pytest

from bot.settings import Settings, SettingsError


def test_defaults_keep_data_at_home_and_ports_on_loopback(tandem_home):
    settings = Settings.load()
    assert settings.database_url == f"sqlite:///{tandem_home}/tandem.db"
    assert (settings.metrics_port, settings.metrics_host, settings.webhook_host) == (
        None,
        "127.0.0.1",
        "127.0.0.1",
    )


@pytest.mark.parametrize("ids", ["12,-1003", " 12, -1003, ", "12 -1003", "[12, -1003]", "12;-1003"])
def test_ids_as_people_write_them(monkeypatch, ids):
    monkeypatch.setenv("TANDEM_ALLOWED_CHATS", ids)
    assert Settings.load().allowed_chats == {12, -1003}


def test_stray_spaces_and_slashes_do_no_harm(monkeypatch):
    monkeypatch.setenv("TANDEM_TOKEN", " 123:abc\n")
    monkeypatch.setenv("TANDEM_API_URL", "http://127.0.0.1:8081/")
    monkeypatch.setenv("TANDEM_RETENTION_DAYS", "")
    settings = Settings.load()
    assert (settings.require_token(), settings.api_url) == ("123:abc", "http://127.0.0.1:8081")
    assert "abc" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOKEN", "hunter2"),
        ("API_URL", "127.0.0.1:8081"),
        ("RETENTION_DAYS", "-3"),
        ("ALLOWED_USERS", "@alice"),
        ("ALLOWED_USERS", ", ,"),
        ("METRICS_PORT", "70000"),
        ("LOG_LEVEL", "loud"),
        ("WEBHOOK_SECRET", "two words"),
        ("WEBHOOK_URL", "https://127.0.0.1/without-secret"),
    ],
)
def test_a_bad_value_gives_one_line_that_names_it_without_quoting_it(monkeypatch, name, value):
    monkeypatch.setenv(f"TANDEM_{name}", value)
    with pytest.raises(SettingsError, match=f"TANDEM_{name}") as refusal:
        Settings.load()
    assert "\n" not in str(refusal.value) and value not in str(refusal.value)


def test_a_missing_token_says_where_to_get_one(monkeypatch):
    monkeypatch.delenv("TANDEM_TOKEN", raising=False)
    with pytest.raises(SettingsError, match="@BotFather"):
        Settings.load().require_token()
