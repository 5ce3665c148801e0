"""One fine-tuning run: filter, mask, learn, compare, promote."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from translator_core import catalogue
from translator_core.runtime.folder import ModelFolder, bundled_names
from translator_core.runtime.vocabulary import PLACEHOLDERS
from translator_core.text.cleaning import plain
from translator_core.text.masking import mask_pair
from translator_core.training.corpus import Corpus
from translator_core.training.examples import Lesson, lessons
from translator_core.training.finetuning.gate import Marks, hold_out, objection
from translator_core.training.finetuning.junk import Feedback, sift
from translator_core.training.job import TrainingError
from translator_core.training.shards import gist
from translator_core.translator import Translator

FEWEST_CORRECTIONS = 50
MOST_PAIRS = 50_000  # read from a replay or check file, of which a run uses far fewer
BUNDLED_REPLAY, BUNDLED_CHECK = (
    Path(__file__).with_name(f"{name}.en-fr.tsv") for name in ("replay", "check")
)


class NotPromotedError(TrainingError):
    """The candidate was not better, and has been discarded."""


def active_model() -> ModelFolder:
    if not isinstance(model := catalogue.open_model(), ModelFolder):
        raise TrainingError(
            "The active model is not one of Tandem's own networks, so it cannot be fine-tuned."
        )
    return model


def read_feedback(corpus: Corpus) -> list[Feedback]:
    """An operator's file as feedback. A row that names no direction goes from `source` to `target`."""
    forward = corpus.source, corpus.target
    pairs = (pair._replace(suits="forward") if pair.suits == "both" else pair for pair in corpus)
    found = lessons(pairs, forward, (forward, forward[::-1]))
    return [Feedback(lesson.source, lesson.target, lesson.direction) for lesson in found]


def finetune(
    feedback: Sequence[Feedback], replay: Path | None, check: Path | None, minutes: float, console: Console
) -> str:
    """Returns the name of the promoted model."""
    model, chosen = active_model(), catalogue.selection()
    old, general = _general_lessons(model, replay, check, console)
    translator = Translator(model.path)
    taught, held_out = _split(feedback, model, translator, console)
    # Neither set may hold what the candidate is taught, or the gate would measure memory.
    judged = {gist(text) for lesson in [*general, *held_out] for text in lesson[:2]}
    new, old = ([each for each in group if gist(each.source) not in judged] for group in (taught, old))
    if not (new and old):
        raise TrainingError("The check file holds all of the feedback or replay pairs. Give a separate one.")
    console.print(f"Learning from {len(new):,} pairs; {len(held_out):,} corrections are held out.")
    before = Marks.of(translator, held_out, general)

    from translator_core.training.finetuning.learning import learn  # TensorFlow, only when there is work

    with Progress(console=console, transient=True) as bar:
        task = bar.add_task("Training", total=1)
        weights = learn(model, new, old, minutes, lambda done: bar.update(task, completed=done))
    name = f"tuned-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    with catalogue.installing(name) as draft:
        ModelFolder.write(draft, model.config, model.vocabulary, weights)
        after = Marks.of(Translator(draft), held_out, general)
        console.print(_comparison(before, after))
        if reason := objection(before, after):
            raise NotPromotedError(f"The candidate is not promoted: {reason}.")
        if catalogue.selection().active != chosen.active:
            raise NotPromotedError("The candidate is not promoted: the active model changed meanwhile.")
    catalogue.use(name)
    console.print(f"Promoted {name}. `tandem models rollback` returns to {chosen.active}.", highlight=False)
    return name


def _general_lessons(
    model: ModelFolder, replay: Path | None, check: Path | None, console: Console
) -> tuple[list[Lesson], list[Lesson]]:
    """The pairs to replay, and those to check on."""
    if any(
        ModelFolder.open(name).vocabulary.serialized == model.vocabulary.serialized
        for name in bundled_names()
    ):
        replay, check = replay or BUNDLED_REPLAY, check or BUNDLED_CHECK
    if not (replay and check):
        raise TrainingError(
            f"{model.path.name} does not come from a bundled model, so it needs --replay (pairs like those "
            "that it was trained on) and --check (pairs that it was never trained on)."
        )

    def read(path: Path) -> list[Lesson]:
        corpus = Corpus(path, *(forward := model.config.directions[0]))
        found = list(lessons(islice(corpus, MOST_PAIRS), forward, model.config.directions))
        for line in corpus.skipped.report():
            console.print(f"{path.name}: {line}", markup=False)
        return found

    return [Lesson(plain(it.source), plain(it.target), it.direction) for it in read(replay)], read(check)


def _split(
    feedback: Sequence[Feedback], model: ModelFolder, translator: Translator, console: Console
) -> tuple[list[Lesson], list[Lesson]]:
    """Masked pairs to learn from, and corrections to judge by."""
    served = [pair for pair in feedback if pair.direction in model.config.directions]
    kept, reasons = sift(served, translator)
    reasons["in other languages than the model's"] = len(feedback) - len(served)
    for reason, count in (+reasons).most_common():
        console.print(f"Left out {count:,}: {reason}.", highlight=False)
    if (corrections := sum(pair.corrected for pair in kept)) < FEWEST_CORRECTIONS:
        raise TrainingError(
            f"Fine-tuning needs {FEWEST_CORRECTIONS} usable corrections and has {corrections}, so "
            f"{FEWEST_CORRECTIONS - corrections} more. Only those from people who agreed to training count, "
            "and `tandem feedback approve` lets a pair past the filters."
        )
    taught, held_out = hold_out(kept)
    placeholders = PLACEHOLDERS[: model.config.placeholders]
    masked = [Lesson(*mask_pair(pair.source, pair.target, placeholders), pair.direction) for pair in taught]
    return masked, [Lesson(pair.source, pair.target, pair.direction) for pair in held_out]


def _comparison(before: Marks, after: Marks) -> Table:
    table = Table("BLEU / chrF", "Active", "Candidate", "chrF change", box=None)
    rows = (
        ("Feedback held out", before.feedback, after.feedback),
        ("General set", before.general, after.general),
    )
    for title, old, new in rows:
        table.add_row(
            title, *(f"{s.bleu:.1f} / {s.chrf:.2f}" for s in (old, new)), f"{new.chrf - old.chrf:+.2f}"
        )
    return table
