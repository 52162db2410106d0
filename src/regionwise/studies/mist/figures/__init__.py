"""A module per figure, each with `draw`."""
