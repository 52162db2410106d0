"""One sample's report, and its summary for the index."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
from PIL import Image

from regionwise.io.stored import read_part
from regionwise.io.tsv import read_tsv
from regionwise.palette import colours
from regionwise.plot.maps import TissueImage
from regionwise.report.pages import write_page
from regionwise.report.viewer import jpeg, map_data

_MAX_ROWS = 2_000  # of a table, per region


def write_report(files: Mapping[str, Any], page: Path, summary: Path, **facts: Any) -> None:
    """`facts` are the sample's name and data, and the descriptions and settings of its methods."""
    uns = read_part(files["result"], "uns")
    record, regions, names, qc = uns["regionwise"], *(read_tsv(files[key]) for key in ("regions", "names", "qc"))
    is_counts, markers, terms = record["modality"] == "st", read_tsv(files["markers"]), read_tsv(files["enrichment"])
    record["markers"] = json.loads(Path(files["marker_record"]).read_text(encoding="utf-8"))
    figures = {Path(path).stem: Path(path) for path in files["figures"]}
    overview = {
        "sample": facts["sample"],
        "data": facts["data"],
        "unit": "spots" if is_counts else "pixels",
        "kept": int((qc["reason"] == "").sum()),
        "total": len(qc),
        "features": len(read_part(files["result"], "var")),
        "regions": names.assign(colour=list(colours(names["region"]).values())).to_dict("records"),
    }
    tables = {
        "markers": _rows(
            markers[markers["marker"].astype(bool)], ["region", "feature", "log2_fold_change", "p_adjusted"]
        ),
        "enrichment": _rows(
            terms[terms["p_adjusted"] < 0.05], ["region", "library", "term", "odds_ratio", "p_adjusted", "genes"]
        ),
    }
    write_page(
        "sample.html",
        page,
        **(facts | overview),
        is_counts=is_counts,
        record=record,
        was_enriched=bool(len(terms)),
        settings=json.loads(record["settings"]),
        dropped=qc.loc[qc["reason"] != "", "reason"].value_counts().to_dict(),
        isolated=int((regions["region"] == "isolated").sum()),
        figures={name: base64.b64encode(path.read_bytes()).decode() for name, path in figures.items()},
        payload={
            "map": map_data(regions, anndata.read_h5ad(files["shown"]), TissueImage.from_uns(uns), is_counts),
            "tables": tables,
        },
        max_rows=_MAX_ROWS,
    )
    thumbnail = jpeg(np.asarray(Image.open(figures["regions"]).convert("RGB")), 1100)
    summary.write_text(json.dumps(overview | {"thumbnail": thumbnail}), encoding="utf-8")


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
