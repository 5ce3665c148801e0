import asyncio
import os
import shutil
import threading

import httpx
import pytest

from bot.settings import Settings
from bot.store.migrate import migrate
from bot.web.app import serving
from translator_core import catalogue


class Server:
    """The real server on a thread of its own, so that blocking clients can call it."""

    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def start(self, **settings):
        self.settings = Settings(**settings)
        migrate(self.settings.database_url)
        started, self._stop = threading.Event(), threading.Event()

        async def serve():
            async with serving(self.settings, "127.0.0.1", self.port):
                started.set()
                await asyncio.to_thread(self._stop.wait)

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()))
        self._thread.start()
        assert started.wait(60)

    def stop(self):
        self._stop.set()
        self._thread.join()

    def restart(self, **settings):
        self.stop()
        self.start(**settings)

    def call(self, method, path, **body):
        response = self.http.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json()

    def say(self, text):
        [translation] = self.call("POST", "/chat/messages", text=text)
        return translation


@pytest.fixture
def server(free_port):
    running = Server(free_port)
    running.start()
    with running.http:
        yield running
    running.stop()


@pytest.fixture
def with_german(t5_folder, tandem_home):
    """Adds English to German and to Romanian."""
    shutil.copytree(t5_folder, tandem_home / "models" / "t5-small")
    catalogue.add("t5-small")


@pytest.fixture(scope="module")
def browser():
    """Playwright occupies the thread's event loop, so it must not outlive the module that uses it."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium: .ci/chromium installs it")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def open_page(browser, server):
    """Opens the window. A script error, a blocked resource or a request to another host fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        ours = (server.url, "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(ours) or faults.append(request.url))
        page.goto(server.url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
