"""kNN-smoothing, version 2 (Wagner, Yan and Yanai 2018, doi:10.1101/217737)."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from regionwise.denoise.base import Estimate, Slide
from regionwise.prepare.counts import MILLION
from regionwise.reduce import pca


def denoise(slide: Slide, *, seed: int = 0, threads: int = 1, k: int = 4, n_components: int = 10) -> Estimate:
    """Sum each spot with its 1, 3, 7, ... k most similar spots, judging similarity on the last step's sums."""
    counts = slide.dense_cpm("kNN-smoothing") * (slide.depth[:, None] / MILLION).astype(np.float32)
    summed, depth, k = counts, slide.depth, min(k, len(counts) - 1)
    for step in range(1, int(np.ceil(np.log2(k + 1))) + 1):
        sums = np.maximum(summed.sum(axis=1, keepdims=True), 1)
        scaled = summed * (np.median(sums) / sums)
        freeman_tukey = np.sqrt(scaled) + np.sqrt(scaled + 1)
        components = pca.reduce(freeman_tukey, n_components=n_components, seed=seed)
        nearest = NearestNeighbors(n_neighbors=min(2**step - 1, k)).fit(components).kneighbors_graph()
        summed, depth = counts + nearest.astype(np.float32) @ counts, slide.depth + nearest @ slide.depth
    return Estimate((summed * (MILLION / np.maximum(depth, 1))[:, None]).astype(np.float32))
