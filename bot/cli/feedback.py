"""`tandem feedback`: review what fine-tuning would learn from."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from translator_core.errors import TandemError

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from bot.store.tables import Review

T = TypeVar("T")
Ids = Annotated[list[int], typer.Argument(help="From `tandem feedback list`.")]

feedback = typer.Typer(help="Review and export ratings and corrections.", no_args_is_help=True)


@feedback.command("list")
def list_pairs(
    everything: Annotated[bool, typer.Option("--all", help="Also those already reviewed.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="Show the newest so many.")] = 50,
) -> None:
    """Show corrections and 👍 translations from people who agreed to training."""
    from bot.conversation.review import one_line
    from bot.store.review import consented_pairs

    pairs = [pair for pair in in_database(consented_pairs) if everything or pair.review is None]
    for pair in pairs[-limit:]:
        direction = f"{pair.source_language}>{pair.target_language}"
        print(f"{pair.id}  {pair.kind}  {direction}  by {pair.author}  {pair.review or 'not reviewed'}")
        print(f"  {one_line(pair.source)}\n  {one_line(pair.target)}\n")
    print(
        f"{len(pairs[-limit:])} of {len(pairs)} shown. Feedback without consent to training is never listed."
    )


@feedback.command()
def approve(ids: Ids) -> None:
    """Let these pairs past the junk filters of fine-tuning."""
    _review(ids, "approved")


@feedback.command()
def reject(ids: Ids) -> None:
    """Keep these pairs out of fine-tuning and exports."""
    _review(ids, "rejected")


@feedback.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Default: standard output.")] = None,
    format: Annotated[
        Literal["tsv", "jsonl", "csv"] | None, typer.Option(help="Default: by the file's ending, or tsv.")
    ] = None,
    approved: Annotated[bool, typer.Option("--approved", help="Only the approved pairs.")] = False,
) -> None:
    """Write the consented pairs that are not rejected, in a form that `tandem train` reads."""
    from bot.conversation import review
    from bot.store.review import training_pairs

    pairs = [pair for pair in in_database(training_pairs) if not approved or pair.review == "approved"]
    ending = file.suffix.lower() if file else ""
    content = review.export(
        pairs, format or ("csv" if ending == ".csv" else "jsonl" if ".json" in ending else "tsv")
    )
    if file is None:
        sys.stdout.buffer.write(content)
    else:
        file.touch(mode=0o600)
        file.write_bytes(content)
        print(f"Wrote {len(pairs)} pairs to {file}.")


@feedback.command()
def stats() -> None:
    """Show translations, ratings and corrections for each model version."""
    from bot.store.review import counts_by_version

    versions = in_database(counts_by_version)
    rows = [["model", "translations", "up", "down", "liked", "corrections"]]
    for version, counts in sorted(versions.items()):
        up, down = counts["up"], counts["down"]
        liked = f"{up / (up + down):.0%}" if up + down else "-"
        rows.append([version, *map(str, (counts["translations"], up, down, liked, counts["correction"]))])
    width = max(len(row[0]) for row in rows)
    for name, *cells in rows:
        print(name.ljust(width), *(cell.rjust(12) for cell in cells))


def _review(ids: list[int], verdict: "Review") -> None:
    from bot.store import review

    if unknown := set(ids) - {pair.id for pair in in_database(review.consented_pairs)}:
        raise TandemError(f"No feedback has the id {min(unknown)}: see `tandem feedback list --all`.")
    in_database(lambda session: review.set_review(session, ids, verdict), write=True)
    print(f"{len(set(ids))} {verdict}.")


def in_database(work: "Callable[[Session], T]", write: bool = False) -> T:
    import asyncio

    from bot.settings import Settings
    from bot.store.database import Database
    from bot.store.migrate import migrate

    async def run(url: str) -> T:
        async with Database(url) as database:
            return await (database.write(work) if write else database.read(work))

    url = Settings.load().database_url
    migrate(url)
    return asyncio.run(run(url))
