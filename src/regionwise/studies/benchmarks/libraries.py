"""Each computation that is written here though a library offers it, timed beside that library on one thread."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openTSNE
import pandas as pd
import scanpy as sc
import xlsxwriter
from anndata import AnnData
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from regionwise.annotate.markers import marker_table, rank_sum
from regionwise.io.tsv import write_tsv
from regionwise.io.workbook import write_workbook
from regionwise.prepare.counts import log_normalise
from regionwise.reduce import sketch, tsne
from regionwise.regions import gmm, kmeans
from regionwise.simulate.slides import simulate_slide, square_lattice
from regionwise.studies.benchmarks.timing import timed

_REGIONS, _COMPONENTS = 6, 30
Pairs = dict[tuple[str, str], tuple[Callable[[], object], Callable[[], object]]]


def compare(side: int) -> pd.DataFrame:
    """On a simulated slide with that many spots along a side, and 60 genes for each. The quicker of two runs counts."""
    with TemporaryDirectory() as folder, threadpool_limits(1):
        pairs = _pairs(side, Path(folder)).items()
        rows = [(*names, *(min(timed(run)[1], timed(run)[1]) for run in runs)) for names, runs in pairs]
    return pd.DataFrame(rows, columns=["what", "library", "seconds", "library_seconds"])


def _pairs(side: int, folder: Path) -> Pairs:
    slide = simulate_slide(square_lattice(side, side), n_regions=_REGIONS, n_genes=60 * side)
    logs, labels = log_normalise(slide.counts, 1e4), slide.labels
    adata = AnnData(logs, obs=pd.DataFrame({"region": labels.astype(str)}, dtype="category").rename(index=str))
    points = gmm.standardised(sketch.principal_components(logs, _COMPONENTS, 0)[0]).astype(np.float32)
    names = list(adata.obs["region"].cat.categories)
    markers = marker_table(rank_sum.compare(logs, labels, _REGIONS), logs, labels, names, adata.var_names)
    mixtures = [
        GaussianMixture(_REGIONS, covariance_type=model, reg_covar=gmm.RIDGE, random_state=0) for model in gmm.MODELS
    ]
    return {
        ("t-SNE", "openTSNE"): (
            lambda: tsne.reduce(points),
            lambda: openTSNE.TSNE(n_iter=750, random_state=0).fit(points),
        ),
        ("Four Gaussian mixtures", "scikit-learn"): (
            lambda: [
                gmm.fit_mixture(points, kmeans.euclidean(points, _REGIONS, 0, starts=1), _REGIONS, model)
                for model in gmm.MODELS
            ],
            lambda: [mixture.fit(points) for mixture in mixtures],
        ),
        ("Principal components of sparse values", "scikit-learn"): (
            lambda: sketch.principal_components(logs, _COMPONENTS, 0),
            lambda: PCA(_COMPONENTS, svd_solver="arpack", random_state=0).fit_transform(logs),
        ),
        ("The rank-sum test", "scanpy"): (
            lambda: rank_sum.compare(logs, labels, _REGIONS),
            lambda: sc.tl.rank_genes_groups(adata, "region", method="wilcoxon", tie_correct=True),
        ),
        ("A workbook of markers", "XlsxWriter"): (
            lambda: write_workbook({"markers": markers}, folder / "ours.xlsx"),
            lambda: _with_xlsxwriter(markers, folder / "theirs.xlsx"),
        ),
        ("A text table of markers", "pandas"): (
            lambda: write_tsv(markers, folder / "ours.tsv"),
            lambda: markers.to_csv(folder / "theirs.tsv", sep="\t", index=False, float_format="%.6g"),
        ),
    }


def _with_xlsxwriter(table: pd.DataFrame, path: Path) -> None:
    """Row by row, which is quicker than through pandas."""
    with xlsxwriter.Workbook(
        path, {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    ) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(table.itertuples(index=False)):
            sheet.write_row(row, 0, cells)
