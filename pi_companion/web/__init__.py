"""Private. The scoreboard and set-up pages."""

__all__: list[str] = []
