import pytest
from telegram import Bot
from telegram.error import NetworkError, TimedOut

from bot.telegram.transport import Transport
from tests.fake_telegram import Fault


def client(telegram, url):
    transport = Transport(url)
    return Bot(
        telegram.token, f"{url}/bot", f"{url}/file/bot", request=transport, get_updates_request=transport
    )


async def test_text_and_files_arrive_unchanged(telegram, alice):
    alice.send("/start")
    text, content = "a+b & c=é 😀\r\n%20", bytes(range(256))
    async with client(telegram, telegram.url) as bot:
        await bot.send_message(alice.id, text)
        sent = await bot.send_document(alice.id, content, text, filename="mes données.json")
        assert await (await sent.document.get_file()).download_as_bytearray() == content
    assert [reply.text for reply in alice.chat.replies] == [text, text]
    assert sent.document.file_name == "mes données.json"


@pytest.mark.parametrize(("fault", "error"), [(Fault.LATE, TimedOut), (Fault.UNANSWERED, NetworkError)])
async def test_a_failed_send_is_reported_and_not_repeated(telegram, alice, fault, error):
    alice.send("/start")
    telegram.fail("sendMessage", fault)
    async with client(telegram, telegram.url) as bot:
        with pytest.raises(error) as failure:
            await bot.send_message(alice.id, "Hello", read_timeout=0.1 if fault is Fault.LATE else 60)
    await alice.reply()
    assert len(alice.chat.replies) == 1 and telegram.token not in str(failure.value)


async def test_the_proxy_of_the_environment_is_used(telegram, monkeypatch, free_port):
    monkeypatch.setenv("http_proxy", telegram.url)
    monkeypatch.setenv("no_proxy", "")
    async with client(telegram, f"http://127.0.0.1:{free_port}") as bot:  # Nothing listens there.
        assert bot.username == "tandem_bot"
