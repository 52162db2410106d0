"""Figures. Each reads finished tables and computes nothing costly."""
