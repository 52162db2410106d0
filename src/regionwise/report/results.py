"""Every file that people open, of a sample or a joint run."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import matplotlib as mpl
from anndata import AnnData
from PIL import Image

from regionwise.analyses.findings import Findings
from regionwise.core.errors import InputError
from regionwise.core.metadata import record
from regionwise.plot.style import STYLE, save
from regionwise.report.explorer import write_explorer
from regionwise.report.packing import image_address
from regionwise.stored import model
from regionwise.version import __version__


def write_results(findings: Findings, title: str, data: str, page: Path, figures: Path) -> dict[str, Any]:
    """`data` names the input, and `figures` is their folder. Returns the entry for the index."""
    adata, tree, names = findings.adata, findings.tables["region_tree"], findings.tables["region_names"]
    if names[["region", "spots"]].to_numpy().tolist() != findings.regions.top[["region", "spots"]].to_numpy().tolist():
        raise InputError(
            "region_names.tsv no longer lists the regions of regions.tsv; move it out of results/, "
            "and to use its names, give it in the sheet's column 'regions'"
        )
    tree["name"] = tree["region"].map(names.set_index("region")["name"]).fillna(tree["name"])  # it may be edited
    record_provenance(adata, findings.settings)
    count_model = model.load(adata)  # an export replaces it by its values
    for name, export in findings.pipeline.exports.items():
        export.load()(findings, page.with_name(name))
    drawn = {name: figures / f"{name}.png" for name in findings.pipeline.figures}
    with mpl.rc_context(STYLE):
        for name, png in drawn.items():
            figure = findings.pipeline.figures[name].load()(findings)
            save(figure, f"{title} ({data})", png, png.with_suffix(".pdf"), embed=False)
    summary = write_explorer(findings, title, data, drawn, count_model, page)
    return summary | {"thumbnail": image_address(Image.open(drawn["regions"]), 1100)}


def record_provenance(adata: AnnData, settings: Mapping[str, Any]) -> None:
    libraries = ("anndata", "numba", "numpy", "pandas", "scikit-learn", "scipy")
    versions = {"regionwise": __version__} | {name: version(name) for name in libraries}
    record(adata, settings=json.dumps(settings, sort_keys=True), versions=versions)
