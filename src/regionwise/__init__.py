"""Tissue regions, markers and denoised signal for spatial omics."""

from regionwise.core.lazy import attach

# The public names are those of __init__.pyi. They load on first use, since the Snakefile may have no numpy.
__getattr__, __dir__, __all__ = attach(__file__)
