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
    "name_regions": "regionwise.api.naming",
    "spatial_features": "regionwise.api.spatial_features",
    "edge_distances": "regionwise.api.borders",
    "region_contacts": "regionwise.api.borders",
    "border_features": "regionwise.api.borders",
    "mean_spectra": "regionwise.api.ions",
    "group_isotopes": "regionwise.api.ions",
    "identify_ions": "regionwise.api.ions",
    "impute": "regionwise.api.imputation",
    "denoised": "regionwise.api.results",
    "detect_joint_regions": "regionwise.api.joint",
    "composition": "regionwise.api.cohort",
    "compare_composition": "regionwise.api.cohort",
    "compare_conditions": "regionwise.api.cohort",
    "enrich_changes": "regionwise.api.cohort",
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
