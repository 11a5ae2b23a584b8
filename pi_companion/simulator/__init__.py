"""Private. A virtual table that draws frames, for the demo and the tests."""

__all__: list[str] = []
