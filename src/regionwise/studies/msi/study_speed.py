"""One replicate of the study against a plain baseline: fresh Cholesky factors, float64, scikit-learn's estimators."""

from collections.abc import Sequence

import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from regionwise import regions
from regionwise.modalities import SPECTRA
from regionwise.regions import gmm
from regionwise.regions.base import Segmentation, Tissue
from regionwise.simulate.fields import cholesky_factor
from regionwise.studies.benchmarks.timing import timed
from regionwise.studies.msi import STUDY_PARTS
from regionwise.studies.msi.scenarios import Scenario
from regionwise.studies.msi.strips import simulate_strips
from regionwise.studies.msi.study import cluster_strips

PIPELINES = STUDY_PARTS["linear"]


def _ours(scenario: Scenario) -> list[tuple[str, str, float]]:
    image = simulate_strips(scenario)
    return [
        (r, m, adjusted_rand_score(image.labels, labels)) for r, m, labels in cluster_strips(image, PIPELINES, 0, {})
    ]


def _baseline(scenario: Scenario) -> list[tuple[str, str, float]]:
    image = simulate_strips(scenario, spatial_step=lambda z, *grid: cholesky_factor(*grid) @ z)
    rows = []
    for reduction, methods in PIPELINES.items():
        tissue = Tissue(image.values, image.coordinates, SPECTRA, reduction=reduction, n_components=None)
        for method in methods:
            detect = _scikit_learns_mixture if method == "gmm" else regions.METHODS[method].load()
            labels = detect(tissue, n_regions=scenario.clusters).labels
            rows.append((reduction, method, adjusted_rand_score(image.labels, labels)))
    return rows


def _scikit_learns_mixture(tissue: Tissue, *, n_regions: int) -> Segmentation:
    points, options = gmm.standardised(tissue.embedding), {"reg_covar": gmm.RIDGE, "random_state": 0}
    fits = [GaussianMixture(n_regions, covariance_type=model, **options).fit(points) for model in gmm.MODELS]
    return Segmentation(min(fits, key=lambda fit: fit.bic(points)).predict(points))


def compare(scenarios: Sequence[Scenario]) -> pd.DataFrame:
    """Median seconds and ARIs. Ours is timed as in a batch, where the first replicate has made the factors."""
    rows = []
    with threadpool_limits(1):
        for scenario in scenarios:
            simulate_strips(scenario)
            for name, run in (("ours", _ours), ("baseline", _baseline)):
                scores, seconds = timed(run, scenario)
                rows += [(name, *score, seconds) for score in scores]
    table = pd.DataFrame(rows, columns=["side", "reduction", "method", "ari", "seconds"])
    medians = table.pivot_table(["ari", "seconds"], ["reduction", "method"], "side", "median", sort=False)
    medians.columns = [f"{side}_{quantity}" for quantity, side in medians.columns]
    return medians.assign(speedup=medians["baseline_seconds"] / medians["ours_seconds"]).reset_index()
