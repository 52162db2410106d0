"""Data splits and scores."""
