"""Figures. The public ones take an AnnData, as scanpy's do, and return matplotlib's figure."""

from regionwise.core.lazy import attach

__getattr__, __dir__, __all__ = attach(__file__)
