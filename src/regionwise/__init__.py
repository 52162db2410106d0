"""Tissue regions, markers and denoised signal for spatial omics.

The public functions load on first use: the Snakefile imports this package on hosts without numpy.
"""

from importlib import import_module
from typing import Any

from regionwise.version import __version__

_HOMES = {
    "InputError": "regionwise.errors",
    "read": "regionwise.api.reading",
    "preprocess": "regionwise.api.preprocessing",
    "detect_regions": "regionwise.api.regions",
    "assign_regions": "regionwise.api.own_regions",
    "find_subregion_markers": "regionwise.api.markers",
    "find_markers": "regionwise.api.markers",
    "enrich": "regionwise.annotate.enrichment",
    "impute": "regionwise.api.imputation",
    "denoised": "regionwise.api.results",
    "detect_joint_regions": "regionwise.api.joint",
    "compare_conditions": "regionwise.api.joint",
    "complete_matrix": "regionwise.denoise.completion",
}

__all__ = ["__version__", "plot", *_HOMES]


def __getattr__(name: str) -> Any:
    if name == "plot":
        return import_module("regionwise.plot")
    if name not in _HOMES:
        raise AttributeError(f"module 'regionwise' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
