"""t-SNE (van der Maaten and Hinton 2008), after PCA to 50 components as Rtsne does."""

import numpy as np
from sklearn.manifold import TSNE

from regionwise.arrays import Array, Matrix
from regionwise.errors import InputError
from regionwise.limits import MAX_TSNE_LOCATIONS
from regionwise.reduce import pca


def reduce(
    values: Matrix, coordinates: Array | None = None, *, n_components: int = 2, seed: int = 0, perplexity: float = 30
) -> Array:
    """Equal rows are embedded once, and share the result."""
    if n_components > 3 or values.shape[0] > MAX_TSNE_LOCATIONS:
        raise InputError(f"t-SNE takes at most 3 components and {MAX_TSNE_LOCATIONS:,} locations; use pca or mnf")
    components = pca.reduce(values, n_components=50, seed=seed)
    rounded = np.round(components / (components.std() or 1), 4) + 0.0
    _, first, copies = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    if min(len(first) - 1, components.shape[1]) < n_components:
        return components[:, :n_components]
    model = TSNE(n_components, perplexity=min(perplexity, (len(first) - 1) / 3), random_state=seed)
    return model.fit_transform(components[first])[copies]
