"""What a run shows: a summary, a progress bar, samples, curves and TensorBoard logs."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import tensorflow as tf
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.table import Column, Table

from translator_core.network.network import Network
from translator_core.pictures.curves import draw_curves
from translator_core.training.examples import Lesson
from translator_core.training.job import History

SAMPLES = 2


class Report:
    def __init__(self, out: Path, console: Console) -> None:
        self._out, self._console = out, console
        columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}")
        self.bar = Progress(*columns, console=console, transient=True, refresh_per_second=2)
        self._task = self.bar.add_task("", total=1)

    def say(self, text: str) -> None:
        self._console.print(text, markup=False, emoji=False, highlight=False, soft_wrap=True)

    def summary(self, network: Network, devices: int) -> None:
        sizes: Counter[str] = Counter()
        for name, weight in network.named_weights().items():
            parts = name.split(".")
            sizes[".".join(parts[:3]) if len(parts) > 3 else parts[0]] += weight.shape.num_elements()
        table = Table("Layer", Column("Parameters", justify="right"), box=None)
        for name, size in [*sizes.items(), ("total", sizes.total())]:
            table.add_row(name, f"{size:,}")
        self._console.print(table)
        kind = "GPU" if tf.config.list_logical_devices("GPU") else "CPU"
        self.say(f"Training in {network.compute_dtype} on {devices} {kind} device{'s' * (devices > 1)}.")

    def step(self, spent: float, epochs: float, history: History) -> None:
        speed = history.tokens / history.seconds
        text = f"{_clock(history.seconds)}, epoch {epochs:.1f}, {speed:,.0f} target tokens a second"
        self.bar.update(self._task, completed=spent, description=text)

    def check(self, history: History, lessons: Sequence[Lesson], outputs: Sequence[str]) -> None:
        check = history.checks[-1]
        mark = " (best)" if check is history.best else ""
        self.say(
            f"{_clock(check.seconds)} step {check.step:,}: loss {check.loss:.3f}, chrF {check.chrf:.1f}{mark}"
        )
        middle = len(lessons) // 2
        for lesson, output in list(zip(lessons, outputs, strict=True))[middle : middle + SAMPLES]:
            self.say(f"    {lesson.source} -> {output}")
        self._draw(history)
        self._log(
            check.step,
            {"loss/training": check.training_loss, "loss/validation": check.loss, "chrf": check.chrf},
        )

    def _draw(self, history: History) -> None:
        def curve(measure: str) -> list[tuple[float, float]]:
            points = [(check.seconds / 60, getattr(check, measure)) for check in history.checks]
            return [point for point in points if point[1] is not None]

        panels = {
            "Loss per token": {"training": curve("training_loss"), "validation": curve("loss")},
            "chrF": {"validation": curve("chrf")},
        }
        (self._out / "curves.png").write_bytes(draw_curves(panels, "Minutes"))

    def _log(self, step: int, values: dict[str, float | None]) -> None:
        # `tf.summary.scalar` would need TensorBoard installed just to write its files.
        summary = tf.compat.v1.Summary()
        for tag, value in values.items():
            if value is not None:
                summary.value.add(tag=tag, simple_value=value)
        with self._writer.as_default():
            tf.summary.experimental.write_raw_pb(summary.SerializeToString(), step)
        self._writer.flush()

    @cached_property
    def _writer(self) -> tf.summary.SummaryWriter:
        return tf.summary.create_file_writer(str(self._out / "logs"))


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
