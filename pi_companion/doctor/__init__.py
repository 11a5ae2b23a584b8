"""Private. The checks of `pi-companion doctor`."""

__all__: list[str] = []
