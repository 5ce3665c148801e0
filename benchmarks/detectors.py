"""Language detectors on chat lines: python -m benchmarks.detectors EVAL_FOLDER [NAME].

NAME is tandem, cld2, py3langid or lingua.
The last two are not dependencies: install py3langid or lingua-language-detector to compare. Needs Linux.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import numpy  # noqa: F401  Tandem loads it anyway, so no detector is charged for it.

Detector = Callable[[str], str | None]


def tandem() -> Detector:
    from translator_core.text.message import Message
    from translator_core.translation import Request

    return lambda text: Message.read(Request(text), ("en", "fr")).language


def cld2() -> Detector:
    import pycld2

    return lambda text: pycld2.detect("".join(filter(str.isprintable, text)), bestEffort=True)[2][0][1]


def py3langid() -> Detector:
    from py3langid import classify

    return lambda text: classify(text)[0]


def lingua() -> Detector:
    from lingua import IsoCode639_1, LanguageDetectorBuilder

    codes = map(IsoCode639_1.from_str, ("en", "fr", "es", "de", "it", "pt"))
    detect = LanguageDetectorBuilder.from_iso_codes_639_1(*codes).build().detect_language_of
    return lambda text: found.iso_code_639_1.name.lower() if (found := detect(text)) else None


def column(path: Path, index: int) -> list[str]:
    return [line.split("\t")[index] for line in path.read_text("utf-8").splitlines()]


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def main(folder: str, name: str = "tandem") -> None:
    lines = [
        (text, a)
        for a, b in (("en", "fr"), ("fr", "en"))
        for text in column(Path(folder, f"chat.{a}-{b}.tsv"), 0)
    ]
    spanish = column(Path(folder, "tatoeba.en-es.tsv"), 1)[::8]
    before, started = megabytes(), time.process_time()
    detect = {each.__name__: each for each in (tandem, cld2, py3langid, lingua)}[name]()
    detect("Hello there")
    loaded = time.process_time()
    right = [detect(text) == language for text, language in lines]
    each = (time.process_time() - loaded) / len(lines)
    words = (sum(any(map(str.isalnum, word)) for word in text.split()) for text, _ in lines)
    short = [is_right for is_right, count in zip(right, words, strict=True) if count <= 3]
    third = mean(detect(text) not in ("en", "fr") for text in spanish)
    print(f"{len(right)} lines {mean(right):.2%}, {len(short)} short {mean(short):.2%}, Spanish {third:.1%}")
    print(f"load {loaded - started:.2f} s, {each * 1e6:.0f} µs a line, {megabytes() - before:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
