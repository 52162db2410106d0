"""A Gaussian mixture with a Potts prior, fitted by mean-field EM, with an offset for each sample."""

import numpy as np

from regionwise.arrays import Array, Sparse, group_sums
from regionwise.spatial.neighbours import averaging

# Log odds in favour of a label that all of a location's neighbours have.
_COHESION_OF_COUNTS, _COHESION_OF_SPECTRA = 2.0, 3.0
# A pixel that misses an ion is an outlier, which a region's own covariance turns into overwhelming evidence.
# So a second round caps that evidence below what a pixel's neighbours can give.
MAX_OWN_EVIDENCE = 1.5
_MAX_STEPS = 30
_SETTLED = 1e-3
_RIDGE = 1e-4


class Mixture:
    def __init__(self, points: Array, graph: Sparse, samples: Array, *, shared_covariance: bool) -> None:
        self._points, self._samples, self._shared = points / (points.std() or 1), samples, shared_covariance
        self._neighbour_mean = averaging(graph).astype(np.float32)

    def fit(self, start: Array) -> Array:
        labels = np.unique(start, return_inverse=True)[1]
        if (n_regions := labels.max() + 1) == 1:
            return labels
        labels = self._refine(labels, n_regions, np.inf)
        return labels if self._shared else self._refine(labels, n_regions, MAX_OWN_EVIDENCE)

    def _refine(self, labels: Array, n_regions: int, max_evidence: float) -> Array:
        belief = np.eye(n_regions, dtype=np.float32)[labels]
        for _ in range(_MAX_STEPS):
            own = self._log_densities(self.aligned(labels), belief)
            own = np.maximum(own - own.max(axis=1, keepdims=True), -max_evidence)
            odds = own + (_COHESION_OF_COUNTS if self._shared else _COHESION_OF_SPECTRA) * (
                self._neighbour_mean @ belief
            )
            belief = np.exp(np.maximum(odds - odds.max(axis=1, keepdims=True), -50))
            belief /= belief.sum(axis=1, keepdims=True)
            update = belief.argmax(axis=1)
            if not np.bincount(update, minlength=n_regions).all():
                break  # a region would vanish, and the caller asked for this many
            labels, changed = update, np.mean(update != labels)
            if changed < _SETTLED:
                break
        return labels

    def aligned(self, labels: Array) -> Array:
        """The points without each sample's offset. Comparing like regions keeps composition out of the offsets."""
        n_samples, n_regions = self._samples.max() + 1, labels.max() + 1
        if n_samples == 1:
            return self._points
        cells = self._samples * n_regions + labels
        sizes = np.sqrt(np.bincount(cells, minlength=n_samples * n_regions))[:, None]
        design = np.hstack([np.eye(n_samples).repeat(n_regions, axis=0), np.tile(np.eye(n_regions), (n_samples, 1))])
        sums = group_sums(self._points, cells, len(sizes))
        offsets = np.linalg.lstsq(design * sizes, sums / np.maximum(sizes, 1))[0][:n_samples]
        return self._points - offsets.astype(np.float32)[self._samples]

    def _log_densities(self, points: Array, belief: Array) -> Array:
        n, d = points.shape
        sizes = belief.sum(axis=0, dtype=np.float64) + 1e-6
        means = belief.T @ points / sizes[:, None]
        wide = points.astype(np.float64)
        pooled = (wide.T @ wide - (means * sizes[:, None]).T @ means) / n + _RIDGE * np.eye(d)
        if self._shared:
            slopes = np.linalg.solve(pooled, means.T)
            return (wide @ slopes - 0.5 * np.einsum("kd,dk->k", means, slopes) + np.log(sizes)).astype(np.float32)
        densities = np.empty_like(belief)
        for k, size in enumerate(sizes):
            centred = points - means[k].astype(np.float32)
            # The pooled covariance counts as d further points, which steadies a small region's own.
            own = ((centred * belief[:, [k]]).T @ centred + d * pooled) / (size + d) + _RIDGE * np.eye(d)
            root = np.linalg.cholesky(own)
            white = centred @ np.linalg.inv(root).T.astype(np.float32)
            densities[:, k] = np.log(size) - np.log(np.diag(root)).sum() - 0.5 * np.einsum("ij,ij->i", white, white)
        return densities
