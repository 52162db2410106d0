"""A sample's results, for the tools that people use next."""

from collections.abc import Mapping

from regionwise.api import dropped, stored_model
from regionwise.api.findings import Findings
from regionwise.api.results import record_provenance
from regionwise.io.exports import prepare_for_plotting, write_cell_groups, write_loupe
from regionwise.io.geojson import write_outlines
from regionwise.io.notes import image_transform
from regionwise.io.workbook import write_workbook


def write_exports(findings: Findings, paths: Mapping[str, str]) -> None:
    adata, tables = findings.adata, dict(findings.tables)
    stored_model.expand(adata)
    record_provenance(adata, findings.settings)
    prepare_for_plotting(adata)
    with dropped.outside_obsm(adata):
        adata.write_h5ad(paths["result"])
    write_outlines(findings.outlines, paths["outlines"], image_transform(adata))
    write_cell_groups(adata.obs, paths["cell_groups"])
    write_loupe(tables["regions"], paths["loupe"])
    first = {"names": tables.pop("region_names")} | {name: tables.pop(name) for name in ("regions", "markers")}
    write_workbook(first | tables, paths["workbook"])
