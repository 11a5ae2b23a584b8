"""From evidence to probabilities."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from pi_companion.readings import Guess

T = TypeVar("T")

_NEGLIGIBLE = 0.005
_MOST_OPTIONS = 5


def belief(value: float, no: float, yes: float) -> float:
    """A probability that is 0.05 where the evidence is `no`, and 0.95 where it is `yes`."""
    return float(1 / (1 + np.exp(np.clip(np.log(19) * (no + yes - 2 * value) / (yes - no), -30, 30))))


def ranked(chances: Mapping[T, float]) -> Guess[T]:
    best = sorted(chances.items(), key=lambda option: -option[1])[:_MOST_OPTIONS]
    return Guess(tuple((value, int(chance * 1e4) / 1e4) for value, chance in best if chance >= _NEGLIGIBLE))
