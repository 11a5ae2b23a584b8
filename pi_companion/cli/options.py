"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer


def _quarter_turn(degrees: int | None) -> int | None:
    if degrees is not None and degrees % 90:
        raise typer.BadParameter("use 0, 90, 180 or 270")
    return degrees and degrees % 360


Rotate = Annotated[
    int,
    typer.Option(
        callback=_quarter_turn,
        metavar="DEGREES",
        help="Turn each picture clockwise by 90, 180 or 270, for a camera mounted sideways or upside down.",
    ),
]

ConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The settings file, if not in its usual place.")
]
