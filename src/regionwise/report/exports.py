"""The results, for the tools that people use next."""

from pathlib import Path

from regionwise.analyses.findings import Findings
from regionwise.core.keys import Key
from regionwise.io.exports import prepare_for_plotting, write_cell_groups, write_loupe
from regionwise.io.geojson import write_outlines
from regionwise.io.notes import image_transform
from regionwise.io.workbook import write_workbook
from regionwise.stored import model
from regionwise.stored.pseudobulk import pseudobulk


def result(findings: Findings, path: Path) -> None:
    adata = findings.adata
    if design := findings.settings.get("design"):
        columns = {"condition": design["condition_of"], "pair": design["pair_of"], **design["covariates"]}
        for name in (name for name, values in columns.items() if values and name not in adata.obs):
            adata.obs[name] = adata.obs[Key.sample].map(columns[name]).astype("category")
    model.expand(adata)
    prepare_for_plotting(adata)
    adata.write_h5ad(path)


def workbook(findings: Findings, path: Path) -> None:
    tables = dict(findings.tables)
    first = {"names": tables.pop("region_names")} | {name: tables.pop(name) for name in ("regions", "markers")}
    write_workbook(first | tables, path)


def outlines(findings: Findings, path: Path) -> None:
    write_outlines(findings.outlines, path, image_transform(findings.adata))


def cell_groups(findings: Findings, path: Path) -> None:
    write_cell_groups(findings.adata.obs, path)


def loupe(findings: Findings, path: Path) -> None:
    write_loupe(findings.tables["regions"], path)


def sums(findings: Findings, path: Path) -> None:
    pseudobulk(findings.adata, findings.regions).write_h5ad(path)
