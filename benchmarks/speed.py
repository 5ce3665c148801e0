"""Tandem beside CTranslate2 int8 on one thread: python -m benchmarks.speed PAIRS.tsv (English first).

Needs the hub extra, and Linux for peak memory. The systems take turns, so that all meet the same noise.
"""

import argparse
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.peers import Job, OpusShape, T5Small, Tandem, build_opus_shape
from translator_core.home import cache

ROUNDS = 3
SINGLES = 20  # sentences timed one by one in each round

system = None  # in a worker: the system that it times


def load(kind: type, beam: int, folder: str) -> None:
    global system
    system = kind(beam, folder)
    system.translate([Job("Hello there.", 6, 4)])


def seconds(batches: list[list[Job]]) -> list[float]:
    times = []
    for batch in batches:
        start = time.perf_counter()
        system.translate(batch)
        times.append(time.perf_counter() - start)
    return times


def peak_megabytes() -> float:
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def worker(*setup: object) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), load, setup)


def prepare_peers() -> tuple[Path, Path]:
    from translator_core.hub.convert import convert

    opus, t5 = cache() / "benchmarks" / "opus-shape", cache() / "benchmarks" / "t5-small"
    if not opus.exists():
        build_opus_shape(opus)
    if not t5.exists():
        convert("google-t5/t5-small", t5, None, report=print)
    return opus, t5


def make_jobs(texts: list[str], beam: int) -> list[Job]:
    from translator_core import Translator
    from translator_core.runtime.folder import ModelFolder

    encode = ModelFolder.open("word").vocabulary.encode
    return [
        Job(done.source_text, len(encode(done.source_text)) + 3, len(encode(done.text)) + 1)
        for done in Translator("word", beam).translate_many(texts, to="fr")
    ]


def compare(systems: dict[str, tuple[type, str]], jobs: list[Job], beam: int) -> None:
    workers = {name: worker(kind, beam, folder) for name, (kind, folder) in systems.items()}
    singles, batches = ({name: [] for name in systems} for _ in range(2))
    for turn in range(ROUNDS):
        share = jobs[turn::ROUNDS]
        for name, process in workers.items():
            singles[name] += process.submit(seconds, [[job] for job in share[:SINGLES]]).result()
            batches[name] += process.submit(seconds, [share]).result()
    rows = {}
    for name, process in workers.items():
        with process:
            speed = sum(job.target_tokens for job in jobs) / sum(batches[name])
            rows[name] = (
                statistics.median(singles[name]) * 1000,
                speed,
                process.submit(peak_megabytes).result(),
            )
    ours = rows["Tandem"]
    for name, (latency, speed, memory) in rows.items():
        gains = f"{latency / ours[0]:.1f}x, {ours[1] / speed:.1f}x, {ours[2] / memory:.2f}" * (
            name != "Tandem"
        )
        print(
            f"| {beam} | {name} | {latency:.1f} ms | {speed:,.0f} | {memory:.0f} MB | {gains} |", flush=True
        )


def command_seconds(*arguments: str) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("tandem"), *arguments], check=True, capture_output=True
        )
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    texts = [line.partition("\t")[0] for line in parser.parse_args().pairs.read_text().splitlines()]
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    opus, t5 = map(str, prepare_peers())
    systems = {"Tandem": (Tandem, "word"), "OPUS-MT shape": (OpusShape, opus), "t5-small": (T5Small, t5)}
    print("| Beam | System | One sentence | Tokens a second | Peak memory | Tandem against it |")
    print("|---|---|---|---|---|---|")
    for beam in (1, 4):
        compare(systems, make_jobs(texts, beam), beam)
    for arguments in (["translate", "Hello"], ["--help"]):
        print(f"tandem {' '.join(arguments)}: {command_seconds(*arguments):.2f} s")


if __name__ == "__main__":
    main()
