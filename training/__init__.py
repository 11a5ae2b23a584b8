"""Trains the network that finds tins and pieces, on pictures that it renders itself: `python -m training`."""
