"""A sample's figures, as files."""

from pathlib import Path

import matplotlib as mpl

from regionwise import analyses
from regionwise.api.findings import Findings
from regionwise.plot.style import STYLE, save


def write_figures(findings: Findings, data: str, folder: Path) -> dict[str, Path]:
    """Each as PNG and PDF, with `data` named at its foot. Returns the PNG files."""
    figures = analyses.figures_drawn(findings.adata.uns["regionwise"]["modality"])
    with mpl.rc_context(STYLE):
        for name, figure in figures.items():
            save(figure.load()(findings), data, folder / f"{name}.png", folder / f"{name}.pdf", embed=False)
    return {name: folder / f"{name}.png" for name in figures}
