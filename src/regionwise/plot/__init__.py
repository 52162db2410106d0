"""Figures. The public ones take an AnnData, as scanpy's do, and return matplotlib's figure.

They load on first use, so that a job imports only the figures that it draws.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "regions": "region_maps",
    "tree": "tree_figure",
    "features": "feature_maps",
    "markers": "marker_dots",
    "volcano": "volcano_plots",
    "patterns": "pattern_maps",
    "borders": "border_profiles",
    "spectra": "region_spectra",
    "identities": "identity_errors",
    "composition": "cohort",
    "changes": "cohort",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'regionwise.plot' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
