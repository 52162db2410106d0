"""What sets a region apart: markers and enriched gene sets."""
