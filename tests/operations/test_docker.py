"""No Docker engine is needed: the files are linted, and the Dockerfile's steps run in a temporary folder."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bot_process import BotProcess
from translator_core.home import cache
from translator_core.runtime.folder import bundled_names

ROOT = Path(__file__).parents[2]
TOOLS = Path(sys.executable).parent
INSTRUCTIONS = re.findall(r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.M)


class Image:
    """Follows the Dockerfile with /opt and /data moved under `root`. Each stage starts from an empty one."""

    def __init__(self, folder):
        self.root, self.earlier = folder / "root", folder / "build"
        self.environment = {}

    def build(self):
        for name, argument in INSTRUCTIONS:
            if step := getattr(self, f"_{name.lower()}", None):
                step(re.sub(r"(?<![\w/])(?=/(opt|data)\b)", str(self.root), argument))

    def _from(self, _):
        if self.root.exists():
            self.root.rename(self.earlier)
        self.root.mkdir()
        self.directory = self.root
        self.environment = {"PATH": f"{Path(sys.base_prefix, 'bin')}:{os.defpath}"}

    def _arg(self, argument):
        self._env(argument.replace("BYTECODE=1", "BYTECODE=0"))  # It takes a minute for TensorFlow.

    def _env(self, argument):
        pairs = shlex.split(argument.replace("$PATH", self.environment["PATH"]))
        self.environment |= dict(pair.split("=", 1) for pair in pairs)

    def _workdir(self, argument):
        self.directory = Path(argument)
        self.directory.mkdir(parents=True, exist_ok=True)

    def _copy(self, argument):
        *sources, target = [word for word in argument.split() if not word.startswith("--")]
        for source in sources:
            if "--from=" in argument:
                os.renames(self.earlier / Path(source).relative_to(self.root), target)
                continue
            assert f"!{source}" in (ROOT / ".dockerignore").read_text().split()
            (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(
                ROOT / source, self.directory / target
            )

    def _run(self, command):
        if "tandem translate" in command and cache().is_dir():  # Compiling has tests of its own, and is slow.
            shutil.copytree(cache(), self.environment["TANDEM_CACHE"], ignore=shutil.ignore_patterns("tmp*"))
        command = re.sub(r"-o \d+ -g \d+", "", command)  # Only root can give a folder away.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        subprocess.run(command, shell=True, check=True, cwd=self.directory, env=inherited | self.environment)

    def _healthcheck(self, argument):
        self.health_check = json.loads(argument.partition("CMD")[2])


@pytest.fixture
def image(tmp_path):
    image = Image(tmp_path)
    image.build()
    return image


@pytest.mark.parametrize(
    "linter", ["hadolint Dockerfile", "check-jsonschema --builtin-schema vendor.compose-spec compose.yaml"]
)
def test_the_files_lint_clean(linter):
    program, *arguments = linter.split()
    result = subprocess.run([TOOLS / program, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_image_is_unprivileged_and_compiles_every_bundled_model():
    last = dict(INSTRUCTIONS)
    assert int(last["USER"].partition(":")[0]) > 0 and f"TANDEM_HOME={last['VOLUME']} " in last["ENV"]
    assert sorted(re.findall(r"--model (\w+)", str(INSTRUCTIONS))) == bundled_names()


async def test_the_built_bot_answers_and_passes_its_health_check(image, telegram, free_port):
    environment = image.environment | {"TANDEM_METRICS_PORT": str(free_port)}
    settings = {name[7:].lower(): value for name, value in environment.items() if name.startswith("TANDEM_")}
    (entry_point,) = json.loads(dict(INSTRUCTIONS)["ENTRYPOINT"])

    async def is_healthy():
        check = await asyncio.create_subprocess_exec(*image.health_check, env=environment)
        return await check.wait() == 0

    program = shutil.which(entry_point, path=environment["PATH"])
    async with BotProcess(telegram, program=program, **settings) as bot:
        assert "merci" in (await telegram.user().ask("Thank you very much!")).text.lower()
        assert await is_healthy() and "Compiling" not in bot.log
        assert await bot.terminate() == 0
    assert not await is_healthy()
    assert (image.root / "data" / "tandem.db").is_file()
