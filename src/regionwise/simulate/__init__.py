"""Simulated fields, slides and spectra with a known truth."""
