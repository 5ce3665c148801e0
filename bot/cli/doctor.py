"""`tandem doctor`: check the set-up."""

import typer


def doctor() -> None:
    """Check the token, privacy mode, database and models, and say what to fix."""
    from bot.operations.doctor import examine
    from bot.operations.logs import configure_logging
    from bot.settings import Settings

    settings = Settings.load()
    configure_logging(settings)
    verdicts = set()
    for finding in examine(settings):
        print(f"{finding.verdict:<5} {finding.text}", flush=True)
        verdicts.add(finding.verdict)
    raise typer.Exit(1 if "FIX" in verdicts else 0)
