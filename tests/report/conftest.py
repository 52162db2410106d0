import numpy as np
import pandas as pd
import pytest
import yaml
from anndata import AnnData
from helpers import ROOT, as_image, snakemake, write_sheet
from PIL import Image

import regionwise as rw
from regionwise import analyses
from regionwise.api.findings import Findings
from regionwise.api.preprocessing import preprocess_with_table
from regionwise.api.region_table import region_table
from regionwise.api.results import record_provenance
from regionwise.report.sample import write_report
from regionwise.simulate.slides import draw_counts, gene_programmes, hexagonal_lattice, uneven_depth


def nested_slide():
    """Left and right differ much, and the upper left a little from the lower. `Hidden` alone marks the middle."""
    rng, xy = np.random.default_rng(0), hexagonal_lattice(30, 30)
    coarse, fine = gene_programmes(600, 2, rng, 6, 0.15), gene_programmes(600, 2, rng, 2, 0.03)
    shares = coarse.shares[[0, 0, 1]] * np.vstack([np.where(fine.marks == part, 2, 1) for part in (0, 1, 2)])
    labels = np.where(xy[:, 0] > 17, 2, xy[:, 1] > 13)
    counts = draw_counts(
        np.eye(3)[labels], shares / shares.sum(axis=1, keepdims=True), uneven_depth(xy, 3000, rng), rng
    )
    values, flat = counts.toarray(), np.flatnonzero((coarse.marks < 0) & (fine.marks < 0))
    values[:, flat[0]] = rng.poisson(np.where(np.abs(xy - [8, 13]).max(axis=1) < 3, 6, 0.5))
    values[:, flat[1]], values[:, flat[2]] = np.arange(len(xy)) < 3, rng.poisson(values.sum(axis=1) / 500)
    names = np.array([f"g{gene}" for gene in range(600)], object)
    names[flat[:3]] = "Hidden", "Rare", "Even"
    adata = AnnData(values, var=pd.DataFrame(index=names), obsm={"spatial": xy})
    adata.obs["label"] = np.array(["upper", "lower", "right"])[labels]
    adata.obs["stripe"] = (xy[:, 0] // 1.5).astype(int) + 1
    return adata, names[coarse.marks == 0]


@pytest.fixture(scope="session")
def reports(tmp_path_factory):
    """A project with a nested slide, the same slide in 20 given stripes, an image of ions, and a joint run."""
    folder, rng = tmp_path_factory.mktemp("reports"), np.random.default_rng(0)
    slide, programme = nested_slide()
    slide.write_h5ad(folder / "slide.h5ad")
    image = as_image(
        rng.lognormal(3, 0.3, (900, 30)) * np.where(np.arange(900)[:, None] < 500, 1 + 3 * (np.arange(30) < 5), 1), 30
    )
    image.var_names = [f"{496.339 + 7 * ion:.3f}" for ion in range(30)]
    image.write_h5ad(folder / "image.h5ad")
    (folder / "sets.gmt").write_text("Left side\t\t" + "\t".join(programme) + "\n")
    (folder / "lipids.csv").write_text("name,formula\nLPC 16:0,C24H50NO7P\n")
    sheet = write_sheet(
        folder / "samples.tsv",
        {"sample": "slide", "path": "slide.h5ad", "n_regions": 2, "microns_per_unit": 100, "condition": "a"},
        {"sample": "stripes", "path": "slide.h5ad", "regions": "stripe", "condition": "b"},
        {"sample": "image", "path": "image.h5ad", "modality": "msi", "polarity": "+"},
    )
    files = {"gene_sets": [folder / "sets.gmt"], "compounds": folder / "lipids.csv"}
    snakemake(folder, samples=sheet, joint=True, figures={"features": ["Even", "Nowhere1"]}, **files)
    return folder / "results"


@pytest.fixture
def report(reports, open_page):
    return lambda sample="slide", *more, **device: open_page(
        reports / "samples" / sample / "report.html", *more, **device
    )


@pytest.fixture
def slide(reports):
    return rw.read(reports.parent / "slide.h5ad")


@pytest.fixture
def write_page(tmp_path):
    """Analyses a sample and writes its report, always to the same file. Leaving out the figures makes that quick."""
    settings = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    Image.new("RGB", (4, 4)).save(blank := tmp_path / "blank.png")

    def written(adata, regions=None, change=lambda findings: None, **files):
        """`regions` is their number, or a source of them. `change` may alter the findings."""
        adata, qc = preprocess_with_table(adata)
        if isinstance(regions, int | None):
            rw.detect_regions(adata, n_regions=regions)
        else:
            rw.assign_regions(adata, regions)
        tables = {"qc": qc, "regions": region_table(adata.obs, qc)}
        findings = Findings(adata, tables, settings, {kind: files.get(kind, []) for kind in analyses.FILES})
        modality = adata.uns["regionwise"]["modality"]
        for row in analyses.to_run(modality).values():
            findings.tables |= row.run.load()(findings)
        record_provenance(adata, settings)
        change(findings)
        figures = dict.fromkeys(analyses.figures_drawn(modality), blank)
        write_report(findings, "slide", "slide.h5ad", figures, None, tmp_path / "report.html")
        return tmp_path / "report.html"

    return written
