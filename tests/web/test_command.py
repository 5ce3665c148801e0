"""`tandem chat` as a process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from bot.operations.lock import single_instance

TANDEM = Path(sys.executable).with_name("tandem")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_opens_the_browser_beside_a_running_bot_and_stops_cleanly(tmp_path, free_port, sqlite_url, stop):
    url = f"http://127.0.0.1:{free_port}"
    command = [TANDEM, "chat", "--port", str(free_port)]
    # A background job inherits Ctrl+C as ignored, and must still obey SIGTERM.
    interrupt = signal.SIG_DFL if stop == signal.SIGINT else signal.SIG_IGN
    environment = {**os.environ, "BROWSER": "echo opened %s"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, interrupt)
    with (
        single_instance(sqlite_url),
        subprocess.Popen(command, cwd=tmp_path, env=environment, **options) as chat,
    ):
        try:
            assert url in chat.stdout.readline()
            assert chat.stdout.readline() == f"opened {url}\n"
            body = {"text": "I like my giraffe."}
            answer = httpx.post(f"{url}/chat/messages", json=body, timeout=120, trust_env=False)
            assert "aime" in answer.json()[0]["text"]
        finally:
            chat.send_signal(stop)
        log = chat.communicate(timeout=60)[1]
    assert chat.returncode == 0 and "giraffe" not in log and "ERROR" not in log


def test_what_stops_it_is_said_in_a_line(tandem, tmp_path, server):
    def refusal(*arguments, **settings):
        done = tandem("chat", "--port", server.port, *arguments, cwd=tmp_path, env=os.environ | settings)
        assert done.returncode == 1 and done.stderr.count("\n") == 1
        return done.stderr

    assert "already in use" in refusal()
    assert "set TANDEM_ACCESS_KEY" in refusal("--host", "0.0.0.0")
    assert "TANDEM_ACCESS_KEY is not valid" in refusal(TANDEM_ACCESS_KEY="short")
