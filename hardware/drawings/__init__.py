"""One module per printed page."""
