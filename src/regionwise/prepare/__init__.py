"""Quality control and normalisation."""
