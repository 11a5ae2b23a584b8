import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from pi_companion.cli.options import ConfigFile

_MARKS = {"ok": ("ok", "green"), "note": ("--", "yellow"), "fail": ("FAIL", "red")}
_PART_WIDTH = 12
_MARK_WIDTH = 5


def command(
    config: ConfigFile = None,
    panel: Annotated[bool, typer.Option("--panel", help="Also light each LED and ask for each button.")] = False,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save what the camera sees, as a new JPEG file.")
    ] = None,
) -> None:
    """Check the camera, panel, display, sound and storage, and say how to mend what fails."""
    from pi_companion.doctor.checkup import examine

    # The drivers would log each fault a second time.
    logging.getLogger("pi_companion").addHandler(logging.NullHandler())
    ask = (lambda question: typer.confirm(question, default=True)) if sys.stdin and sys.stdin.isatty() else None
    failures = 0
    for finding in examine(config, panel=panel, picture=picture, tell=typer.echo, ask=ask):
        mark, color = _MARKS[finding.state]
        typer.echo(f"{typer.style(mark.ljust(_MARK_WIDTH), fg=color)}{finding.part:{_PART_WIDTH}}{finding.text}")
        if finding.remedy:
            typer.echo(f"{'':{_MARK_WIDTH + _PART_WIDTH}}-> {finding.remedy}")
        failures += finding.state == "fail"
    typer.echo(f"{failures} to mend." if failures else "Nothing has failed.")
    raise typer.Exit(1 if failures else 0)
