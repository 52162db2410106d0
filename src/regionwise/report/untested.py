"""What could not be tested. An empty table alone does not tell that from a test that found nothing."""

from typing import Any

import numpy as np

from regionwise.analyses.findings import Findings
from regionwise.stored.sample import is_background
from regionwise.stored.spatial_tests import FEWEST_SPOTS


def untested(findings: Findings) -> dict[str, Any]:
    """`markers` and `patterns` are true if no feature was tested. `regions` are too small for a test of patterns."""
    adata, tables = findings.adata, findings.tables
    codes, names = findings.regions.codes, findings.regions.names
    is_inner = (codes >= 0) & ~findings.regions.is_boundary(adata) & ~is_background(adata)
    sizes = np.bincount(codes[is_inner], minlength=len(names))
    return {
        "markers": tables["markers"].empty,
        "patterns": "spatial_features" not in tables or not tables["spatial_features"]["score"].any(),
        "regions": [name for name, size in zip(names, sizes, strict=True) if size < FEWEST_SPOTS],
        "fewest_spots": FEWEST_SPOTS,
    }
