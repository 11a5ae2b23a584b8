from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """A "note" is for what is left out or could not be checked. A "fail" always has a remedy."""

    part: str
    state: Literal["ok", "note", "fail"]
    text: str
    remedy: str = ""


def ok(part: str, text: str) -> Finding:
    return Finding(part, "ok", text)


def note(part: str, text: str, remedy: str = "") -> Finding:
    return Finding(part, "note", text, remedy)


def fail(part: str, text: str, remedy: str) -> Finding:
    return Finding(part, "fail", text, remedy)
