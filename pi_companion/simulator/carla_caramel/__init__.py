"""A simulated box of Carla Caramel, and children to play it."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pi_companion.simulator.carla_caramel.children import Children
    from pi_companion.simulator.carla_caramel.scene import Scene

__all__ = ["Children", "Scene"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a process which only needs the children never holds OpenCV.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{name.lower()}"), name)
