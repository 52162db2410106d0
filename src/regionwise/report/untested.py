"""What could not be tested. An empty table alone does not tell that from a test that found nothing."""

from typing import Any

import numpy as np

from regionwise.api.findings import Findings
from regionwise.api.spatial_features import FEWEST_SPOTS
from regionwise.api.state import is_background, region_codes


def untested(findings: Findings) -> dict[str, Any]:
    """`markers` and `patterns` are true if no feature was tested. `regions` are too small for a test of patterns."""
    adata, tables = findings.adata, findings.tables
    codes, names = region_codes(adata)
    is_inner = (codes >= 0) & ~np.asarray(adata.obs.get("boundary", False), bool) & ~is_background(adata)
    sizes = np.bincount(codes[is_inner], minlength=len(names))
    return {
        "markers": tables["markers"].empty,
        "patterns": "spatial_features" not in tables or not tables["spatial_features"]["score"].any(),
        "regions": [name for name, size in zip(names, sizes, strict=True) if size < FEWEST_SPOTS],
        "fewest_spots": FEWEST_SPOTS,
    }
