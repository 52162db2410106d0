"""One sample's report, and its summary for the index."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from regionwise import analyses
from regionwise.api.findings import Findings
from regionwise.api.state import region_codes
from regionwise.denoise.counts.model import CountModel
from regionwise.errors import InputError
from regionwise.report.explorer import methods_of, overview, write_explorer
from regionwise.report.packing import image_address


def write_report(
    findings: Findings, sample: str, data: str, figures: Mapping[str, Path], model: CountModel | None, page: Path
) -> dict[str, Any]:
    """`data` names the input, and `figures` are the PNG files. Returns the sample's entry in the index."""
    adata, names, qc = findings.adata, findings.tables["region_names"], findings.tables["qc"]
    codes, regions = region_codes(adata)
    if list(names["region"]) != regions or list(names["spots"]) != list(np.bincount(codes[codes >= 0])):
        raise InputError(
            "region_names.tsv no longer lists the regions of regions.tsv; move it out of results/, "
            "and to use its names, give it in the sheet's column 'regions'"
        )
    modality, summary = adata.uns["regionwise"]["modality"], overview(findings, sample, data)
    captions = analyses.figures_drawn(modality)
    write_explorer(
        "sample.html",
        page,
        findings,
        {name: (path, captions[name].label) for name, path in figures.items()},
        model,
        **summary,
        sections=analyses.to_show(modality),
        methods=methods_of(findings, ["read", *analyses.ANALYSES, "impute"]),
        dropped=qc.loc[qc["reason"] != "", "reason"].value_counts().to_dict(),
    )
    return summary | {"thumbnail": image_address(Image.open(figures["regions"]), 1100)}
