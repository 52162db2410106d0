"""A module per kind of figure, each with `draw`."""
