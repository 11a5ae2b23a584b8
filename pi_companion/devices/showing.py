"""The view that an output shows, and since when."""

from dataclasses import replace

from pi_companion.views.view import View


class Showing:
    def __init__(self) -> None:
        self.view: View | None = None
        self._since: float | None = None

    def change(self, view: View) -> None:
        # Neither a notice nor a new aiming picture starts the ending's count or a scrolling text again.
        if self.view is None or replace(self.view, notices=view.notices, thumbnail=view.thumbnail) != view:
            self._since = None
        self.view = view

    def seconds(self, now: float) -> float:
        """Counted from the first call after a change."""
        self._since = now if self._since is None else self._since
        return now - self._since
