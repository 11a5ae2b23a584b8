"""Private. Cameras, panel, display and sound."""

__all__: list[str] = []
