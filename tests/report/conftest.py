import numpy as np
import pytest
import yaml
from helpers import ROOT, as_image, nested_slide, snakemake, write_sheet
from PIL import Image

import regionwise as rw
from regionwise import analyses
from regionwise.analyses.findings import Findings
from regionwise.api.preprocessing import preprocess_with_table
from regionwise.report.explorer import write_explorer
from regionwise.report.results import record_provenance
from regionwise.stored.region_table import regions_and_search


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
        tables = {"qc": qc} | regions_and_search(adata, qc)
        findings = Findings(adata, tables, settings, {kind: files.get(kind, []) for kind in analyses.FILES})
        findings.analyse()
        record_provenance(adata, settings)
        change(findings)
        figures = dict.fromkeys(findings.pipeline.figures, blank)
        write_explorer(findings, "slide", "slide.h5ad", figures, None, tmp_path / "report.html")
        return tmp_path / "report.html"

    return written
