import httpx
import pytest

from bot.operations import webhook
from bot.operations.monitoring import monitoring
from bot.settings import Settings
from translator_core.errors import TandemError

SECRET = {"X-Telegram-Bot-Api-Secret-Token": "word"}


@pytest.fixture
async def http(free_port):
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{free_port}", timeout=60) as client:
        yield client


@pytest.fixture
async def accepted(free_port):
    updates = []

    async def accept(update):
        if update["update_id"] == 13:
            raise OSError
        updates.append(update)

    settings = Settings(webhook_url="http://127.0.0.1/hook", webhook_secret="word", webhook_port=free_port)
    async with webhook.webhook_listener(settings, accept):
        yield updates


async def test_only_an_accepted_update_is_acknowledged(http, accepted):
    assert (await http.post("/hook", json={"update_id": 1}, headers=SECRET)).status_code == 200
    assert (await http.post("/hook", json={"update_id": 13}, headers=SECRET)).status_code == 500
    assert accepted == [{"update_id": 1}]


@pytest.mark.parametrize("secret", [None, b"", b"wor", "wörd".encode()])
async def test_the_secret_is_required(http, accepted, secret):
    headers = {} if secret is None else dict.fromkeys(SECRET, secret)
    assert (await http.post("/", json={"update_id": 1}, headers=headers)).status_code == 403
    assert not accepted


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b"{}", b'{"update_id": "1"}', b"[" * 100_000], ids=len)
async def test_what_is_no_update_is_refused(http, accepted, body):
    assert (await http.post("/", content=body, headers=SECRET)).status_code == 400


async def test_a_large_body_is_refused_whether_or_not_its_size_is_declared(http, accepted):
    body = b'{"update_id": 1}'.ljust(webhook.BODY_BYTES + 1)

    async def stream():
        yield body

    for content in (body, stream()):
        assert (await http.post("/", content=content, headers=SECRET)).status_code == 413
    assert not accepted


async def test_health_follows_the_troubles(http, free_port):
    troubles = [None]
    async with monitoring(Settings(metrics_port=free_port), lambda: troubles):
        assert (await http.get("/health")).status_code == 200
        troubles.append("disk is full")
        sick = await http.get("/health")
        assert (sick.status_code, sick.text) == (503, "disk is full\n")
        assert "tandem_reply_seconds_bucket" in (await http.get("/metrics")).text


async def test_a_port_in_use_is_named(accepted, free_port):
    with pytest.raises(TandemError, match=f"127.0.0.1:{free_port}.*in use"):
        async with monitoring(Settings(metrics_port=free_port), list):
            pass
