"""Private. The referee's status as symbols, lights, tunes and sentences."""

__all__: list[str] = []
