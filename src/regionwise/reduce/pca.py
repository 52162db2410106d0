"""Principal components, centred and not scaled."""

import numpy as np
from scipy import linalg, sparse

from regionwise.core.arrays import Array, Matrix, dense

_EXACT_UP_TO = 1_000  # features; past this, Lanczos iteration is quicker than the covariance matrix


def reduce(values: Matrix, coordinates: Array | None = None, *, n_components: int = 4, seed: int = 0) -> Array:
    """Scores on the leading components; fewer than asked for where the data have fewer."""
    from sklearn.decomposition import PCA  # slow to import, and the default methods need only the rest of this file

    n_components = max(1, min(n_components, values.shape[0] - 1, values.shape[1]))
    if values.shape[1] > _EXACT_UP_TO and n_components < values.shape[0] - 1:
        return PCA(n_components, svd_solver="arpack", random_state=seed).fit_transform(values)
    if sparse.issparse(values) and values.shape[0] > 10 * values.shape[1]:
        return PCA(n_components, svd_solver="covariance_eigh").fit_transform(values.astype(np.float64))
    centred = dense(values) - dense(values).mean(axis=0)
    if values.shape[1] > _EXACT_UP_TO:
        axes = linalg.svd(centred, full_matrices=False)[2][:n_components].T
    else:
        axes = leading_eigenvectors(centred.T @ centred, n_components)[1]
    return centred @ signed(axes).astype(centred.dtype)


def leading_eigenvectors(matrix: Array, n: int) -> tuple[Array, Array]:
    """The n largest eigenvalues of a symmetric matrix, largest first, and their vectors as columns."""
    size = len(matrix)
    values, vectors = linalg.eigh(matrix.astype(np.float64), subset_by_index=(max(size - n, 0), size - 1))
    return values[::-1], signed(vectors[:, ::-1])


def signed(axes: Array) -> Array:
    """Make each axis's largest loading positive, as scikit-learn does: MIST's similarities depend on the signs."""
    return axes * np.where(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])] < 0, -1, 1)
