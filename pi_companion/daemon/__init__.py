"""Private. The one loop that joins the parts."""

__all__: list[str] = []
