"""The two papers' figures, a module each."""
