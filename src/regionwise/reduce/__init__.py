"""Dimension reduction. Each method is `reduce(values, coordinates, *, n_components, seed) -> scores`."""

from regionwise.core.methods import Method

METHODS = {
    "pca": Method("regionwise.reduce.pca:reduce", "PCA"),
    "spca": Method("regionwise.reduce.spca:reduce", "sPCA"),
    "mnf": Method("regionwise.reduce.mnf:reduce", "MNF"),
    "tsne": Method("regionwise.reduce.tsne:reduce", "t-SNE"),
}
