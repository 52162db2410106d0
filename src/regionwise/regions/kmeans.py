"""k-means."""

from sklearn.cluster import KMeans

from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.number import cluster_with_number


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    points = tissue.embedding
    return cluster_with_number(lambda n: KMeans(n, n_init=10, random_state=seed).fit_predict(points), points, n_regions)
