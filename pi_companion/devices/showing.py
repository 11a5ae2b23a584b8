"""The view that an output shows, and since when."""

from dataclasses import replace

from pi_companion.views.view import View


class Showing:
    def __init__(self) -> None:
        self.view: View | None = None
        self._since: float | None = None

    def change(self, view: View) -> None:
        # A notice that comes or goes must not start the ending's count again.
        if self.view is None or replace(self.view, notices=view.notices) != view:
            self._since = None
        self.view = view

    def seconds(self, now: float) -> float:
        """Counted from the first call after a change."""
        self._since = now if self._since is None else self._since
        return now - self._since
