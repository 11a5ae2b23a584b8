"""Private. Simulated children play in front of a simulated camera; all the rest is the real thing."""

__all__: list[str] = []
