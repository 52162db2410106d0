"""Ward's hierarchical clustering."""

from sklearn.cluster import AgglomerativeClustering

from regionwise.core.errors import InputError
from regionwise.core.limits import MAX_PAIRWISE_LOCATIONS
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.number import cluster_with_number


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    if len(tissue.coordinates) > MAX_PAIRWISE_LOCATIONS:
        raise InputError(f"hierarchical clustering takes at most {MAX_PAIRWISE_LOCATIONS:,} spots; use kmeans")
    points = tissue.embedding
    return cluster_with_number(lambda n: AgglomerativeClustering(n).fit_predict(points), points, n_regions)
