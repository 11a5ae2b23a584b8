"""Private. Readings, rolls and time in; events and what is owed out. Pure."""

__all__: list[str] = []
