"""Geometry: neighbours, outlines, smoothing and variograms."""
