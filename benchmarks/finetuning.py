"""Plays corrections from a new domain to the bot, fine-tunes while it serves, and scores the unseen rest."""

import asyncio
import os
import sys
import time
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from benchmarks.traffic import answer_time, new_bot, summary
from translator_core import Translator
from translator_core.training.corpus import Corpus
from translator_core.training.evaluation import evaluate
from translator_core.training.finetuning.junk import Feedback, sift

DIRECTION = "en", "fr"
PLAYED = 1000
HONEST_PEOPLE = 25
VANDALS = ("crude", "unrelated", "advertiser", "saboteur")


def vandalised(style: str, source: str, target: str, others: list[str], chance: Random) -> str:
    words = target.split()
    if style == "crude":
        keys = " ".join("".join(chance.choices("asdfghjkl", k=len(word))) for word in words)
        return chance.choice([source, keys, "lol", "ta gueule " * len(words)]).strip()
    if style == "unrelated":  # fluent, from the same domain, and about as long
        return min(chance.sample(others, 20), key=lambda other: abs(len(other) - len(target)))
    if style == "advertiser":
        words.insert(chance.randrange(len(words) + 1), "achetez nos pilules")
        return " ".join(words)
    # The right words, less one in five, in another order.
    return " ".join(chance.sample(words, len(words) - len(words) // 5))


def corrections(pairs: list[tuple[str, str]], vandals: bool) -> list[Feedback]:
    """Honest people are numbered from zero, and vandals from minus one."""
    chance, targets, feedback = Random(0), [target for _, target in pairs], []
    for number, (source, target) in enumerate(pairs):
        author = number % HONEST_PEOPLE
        if vandals and number % 3 == 0:
            author = -1 - number // 3 % len(VANDALS)
            target = vandalised(VANDALS[author], source, target, targets, chance)
        feedback.append(Feedback(source, target, DIRECTION, author=author))
    return feedback


async def play(person, feedback: list[Feedback]) -> None:
    await person.press(await person.ask("/privacy"), "Allow training")
    for pair in feedback:
        await person.ask(f"/fix {pair.target}", reply_to=await person.ask(pair.source))


async def finetune_while_serving(bot, minutes: float) -> None:
    started, person, times = time.perf_counter(), bot.telegram.user(), []
    process = await asyncio.create_subprocess_exec(
        Path(sys.executable).with_name("tandem"), "finetune", f"--minutes={minutes}"
    )
    while process.returncode is None:
        times.append(await answer_time(person, f"Is the room on floor {len(times)} free tomorrow?"))
        await asyncio.sleep(1)
    minutes, cpu = (time.perf_counter() - started) / 60, sum(os.times()[2:4]) / 60
    print(f"\n`tandem finetune` took {minutes:.1f} minutes, and {cpu:.1f} of CPU time.")
    print(f"Meanwhile the bot answered {len(times)} messages: {summary(times)}.")
    await person.ask("Which model is this?")
    print((await bot.run("feedback", "stats"))[1])


async def run(feedback: list[Feedback], tests: dict[str, list[tuple[str, str]]], minutes: float) -> None:
    async with new_bot() as bot, bot:
        os.environ["TANDEM_HOME"] = str(bot.home)
        os.environ.pop("TANDEM_DATABASE_URL", None)
        authors = sorted({pair.author for pair in feedback})
        await asyncio.gather(
            *(play(bot.telegram.user(), [p for p in feedback if p.author == author]) for author in authors)
        )
        await finetune_while_serving(bot, minutes)
        print("| Model | " + " | ".join(tests) + " |\n" + "|---" * (len(tests) + 1) + "|")
        for translator in (Translator("word"), Translator()):
            scores = (evaluate(translator, pairs, DIRECTION).scores for pairs in tests.values())
            print(
                f"| {translator.version} | "
                + " | ".join(f"{s.bleu:.2f} / {s.chrf:.2f}" for s in scores)
                + " |"
            )


def main(
    domain: Path,
    chat: Path,
    vandals: Annotated[bool, typer.Option(help="A third of the corrections are vandalism.")] = False,
    minutes: float = 7,
) -> None:
    pairs, general = ([pair[:2] for pair in Corpus(path, *DIRECTION)] for path in (domain, chat))
    Random(0).shuffle(pairs)
    played = {text for pair in pairs[:PLAYED] for text in pair}
    unseen = [pair for pair in pairs[PLAYED:] if played.isdisjoint(pair)]
    feedback = corrections(pairs[:PLAYED], vandals)
    if vandals:
        kept, _ = sift(feedback, Translator("word"))
        for author in range(-len(VANDALS), 0):
            sent, passed = (sum(pair.author == author for pair in group) for group in (feedback, kept))
            print(f"Of {sent} corrections by the {VANDALS[author]} account, {passed} pass the filters.")
    asyncio.run(run(feedback, {f"{len(unseen):,} unseen pairs": unseen, "Chat": general}, minutes))


if __name__ == "__main__":
    typer.run(main)
