"""Dimension reduction. Each method is `reduce(values, coordinates, *, n_components, seed) -> scores`."""

from regionwise.methods import Method

METHODS = {
    "pca": Method("regionwise.reduce.pca:reduce", "PCA"),
}
