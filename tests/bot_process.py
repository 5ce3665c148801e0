"""The real `tandem` command in a process of its own, always pointed at a fake Telegram."""

import asyncio
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families


class BotProcess:
    """Settings are given by their field names. As a context, it runs `tandem bot`."""

    def __init__(self, telegram, home, *, program=None, **settings):
        self.telegram = telegram
        self.home = Path(home)
        self.settings = {"token": telegram.token, "api_url": telegram.url, "home": home, **settings}
        self._program = program or Path(sys.executable).with_name("tandem")
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = None

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()
        print(self.log, end="", file=sys.stderr)  # pytest shows it if the test fails.
        self._output.close()

    @property
    def log(self):
        return os.pread(self._output.fileno(), 2**26, 0).decode()

    async def launch(self):
        self.process = await self._spawn("bot", output=self._output)

    async def start(self):
        """Launch, and wait until the bot asks for updates."""
        seen = len(self.telegram.calls)
        await self.launch()

        def listening():
            assert self.process.returncode is None, self.log
            return any(call.method in ("getUpdates", "setWebhook") for call in self.telegram.calls[seen:])

        await self.telegram.until(listening, "the bot to start", patience=300)

    async def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                self.process.kill()
            await self.process.wait()

    async def terminate(self):
        """Stop it as Docker does, and return its exit status."""
        self.process.terminate()
        return await asyncio.wait_for(self.process.wait(), 10)

    async def run(self, *arguments):
        """Run another `tandem` command with the same settings: its exit status and output."""
        process = await self._spawn(*map(str, arguments), output=asyncio.subprocess.PIPE)
        try:
            output, _ = await asyncio.wait_for(process.communicate(), 300)
        except TimeoutError:
            process.kill()
            raise
        return process.returncode, output.decode()

    async def page(self, path):
        async with httpx.AsyncClient(verify=False, trust_env=False, timeout=60) as http:
            return await http.get(f"http://127.0.0.1:{self.settings['metrics_port']}{path}")

    async def metric(self, name, **labels):
        families = text_string_to_metric_families((await self.page("/metrics")).text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def _spawn(self, *arguments, output):
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith("TANDEM_") or k == "TANDEM_CACHE"
        }
        given = {f"TANDEM_{name.upper()}": str(value) for name, value in self.settings.items()}
        self.home.parent.mkdir(parents=True, exist_ok=True)
        return asyncio.create_subprocess_exec(
            self._program,
            *arguments,
            env=inherited | given,
            cwd=self.home.parent,  # Away from any developer's .env file.
            stdout=output,
            stderr=asyncio.subprocess.STDOUT,
        )
