"""One sample's report, and its summary for the index."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from regionwise import analyses
from regionwise.api.findings import Findings
from regionwise.api.state import is_counts, region_codes, scale_of, unit_of
from regionwise.errors import InputError
from regionwise.palette import colours
from regionwise.plot.maps import TissueImage
from regionwise.report.pages import write_page
from regionwise.report.viewer import jpeg, map_data

_MAX_ROWS = 2_000  # of a table, per region


def write_report(findings: Findings, sample: str, data: str, figures: Mapping[str, Path], page: Path) -> dict[str, Any]:
    """`data` names the input, and `figures` are the PNG files. Returns the sample's entry in the index."""
    adata, tables = findings.adata, findings.tables
    record, regions, names, qc = adata.uns["regionwise"], tables["regions"], tables["region_names"], tables["qc"]
    codes, regions_now = region_codes(adata)
    if list(names["region"]) != regions_now or list(names["spots"]) != list(np.bincount(codes[codes >= 0])):
        raise InputError(
            "region_names.tsv no longer lists the regions of regions.tsv; move it out of results/, "
            "and to use its names, give it in the sheet's column 'regions'"
        )
    markers, terms = tables["markers"], tables["enrichment"]
    overview = {
        "sample": sample,
        "data": data,
        "unit": unit_of(adata),
        "kept": adata.n_obs,
        "total": len(qc),
        "features": adata.n_vars,
        "regions": names.assign(colour=list(colours(names["region"]).values())).to_dict("records"),
    }
    searchable = {
        "markers": _rows(
            markers[markers["marker"].astype(bool)], ["region", "feature", "log2_fold_change", "p_adjusted"]
        ),
        "enrichment": _rows(
            terms[terms["p_adjusted"] < 0.05], ["region", "library", "term", "odds_ratio", "p_adjusted", "genes"]
        ),
    }
    captions = analyses.figures_drawn(record["modality"])
    stages = ["read", *analyses.ANALYSES, "impute"]
    write_page(
        "sample.html",
        page,
        **overview,
        is_counts=is_counts(adata),
        record=record,
        tables=tables,
        sections=analyses.to_show(record["modality"]),
        methods=[record[stage]["methods"] for stage in stages if record.get(stage, {}).get("methods")],
        settings=json.loads(record["settings"]),
        dropped=qc.loc[qc["reason"] != "", "reason"].value_counts().to_dict(),
        isolated=int((regions["region"] == "isolated").sum()),
        figures={
            name: {"png": base64.b64encode(path.read_bytes()).decode(), "caption": captions[name].label}
            for name, path in figures.items()
        },
        payload={
            "map": map_data(regions, findings.shown, TissueImage.from_uns(adata.uns), is_counts(adata))
            | {"microns": scale_of(adata)},
            "tables": searchable,
        },
        max_rows=_MAX_ROWS,
    )
    return overview | {"thumbnail": jpeg(np.asarray(Image.open(figures["regions"]).convert("RGB")), 1100)}


def _rows(table: pd.DataFrame, columns: list[str]) -> list[list[Any]]:
    shown = table.groupby("region", sort=False).head(_MAX_ROWS)[columns]
    shown = shown.assign(p_adjusted=[p or "< 1e-300" for p in shown["p_adjusted"]])
    if "genes" in shown:
        shown = shown.assign(
            genes=[
                ", ".join(genes.split(";")[:30]) + (", ..." if genes.count(";") >= 30 else "")
                for genes in shown["genes"]
            ]
        )
    return [[cell if isinstance(cell, str) else f"{cell:.3g}" for cell in row] for row in shown.itertuples(index=False)]
