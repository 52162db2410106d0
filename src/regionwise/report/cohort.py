"""A joint run's files."""

from pathlib import Path

import matplotlib as mpl

from regionwise.api.cohort import region_sums
from regionwise.api.findings import Findings
from regionwise.api.results import record_provenance
from regionwise.io.exports import prepare_for_plotting
from regionwise.io.tsv import write_tsv
from regionwise.plot import cohort, marker_dots
from regionwise.plot.maps import orient
from regionwise.plot.style import STYLE, save
from regionwise.report.explorer import methods_of, overview, write_explorer

_CAPTIONS = {
    "regions": "The joint regions in each sample.",
    "markers": "Each region's leading markers, in every region.",
    "composition": "Each region's share of each sample.",
    "volcano": "What changes between conditions, within each region. Red goes up, and blue down.",
    "enrichment": "The most significant gene sets among the genes that go up or down.",
}


def write_cohort(findings: Findings, data: str, folder: Path) -> None:
    """`data` names the samples."""
    pooled, tables = findings.adata, findings.tables
    for name, table in tables.items():
        write_tsv(table, folder / f"{name}.tsv")
    region_sums(pooled).write_h5ad(folder / "region_sums.h5ad")
    record_provenance(pooled, findings.settings)
    prepare_for_plotting(pooled)
    pooled.write_h5ad(folder / "result.h5ad")
    with mpl.rc_context(STYLE):
        figures = {
            "regions": cohort.region_maps(tables["regions"]),
            "markers": marker_dots.draw(findings),
            "composition": cohort.share_bars(tables["composition"], findings.settings["conditions"]),
            "volcano": cohort.changes(tables["conditions"]),
            "enrichment": cohort.enriched_changes(tables["enrichment"]),
        }
        for ax, y_up in zip(figures["regions"].axes, pooled.uns["regionwise"]["samples_y_up"], strict=False):
            orient(ax, y_up)
        for name, figure in figures.items():
            save(figure, data, folder / f"{name}.png", folder / f"{name}.pdf")
    write_explorer(
        "joint.html",
        folder / "report.html",
        findings,
        {name: (folder / f"{name}.png", caption) for name, caption in _CAPTIONS.items()},
        None,
        **overview(findings, "Joint run", data),
        has_gene_sets=bool(findings.files["gene_sets"]),
        methods=methods_of(findings, ["regions", "markers", "names", "conditions"]),
    )
