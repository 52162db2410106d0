"""Regions that follow how the data were taken, more than what the tissue is."""

import numpy as np
from scipy import sparse, special
from scipy.spatial.distance import cdist

from regionwise.core.arrays import Array, Sparse, group_sums
from regionwise.spatial.autocorrelation import lag_covariance

_MOST = 0.5
_SHALLOW = 3  # times fewer counts than the other regions have
_OWN_FOLD = 2  # a gene that is raised so much marks tissue, however shallow
_OWN_GENES, _LEAST_Z = 5, 5
_FEWEST_EDGES = 10
_WITHIN_STRETCHES = 0.2


def by_genes(sums: Array, kinds: dict[str, Array]) -> dict[int, str]:
    """The regions that differ from the most similar one mostly by one kind of gene. `sums` is regions x genes."""
    found = {}
    for region, other in enumerate(_most_similar(sums)):
        own, theirs = sums[region], sums[other]
        for cause, genes in kinds.items():
            is_raised = own[genes].sum() * theirs.sum() > _OWN_FOLD * theirs[genes].sum() * own.sum()
            if is_raised and _excess(own[~genes], theirs[~genes]) < _MOST * _excess(own, theirs):
                found[region] = cause
    return found


def by_depth(sums: Array, depth: Array, labels: Array) -> dict[int, str]:
    """Far shallower regions with next to no gene of their own. White matter and fat are shallow too, but have many."""
    found = {}
    for region, other in enumerate(_most_similar(sums)):
        if _SHALLOW * np.median(depth[labels == region]) < np.median(depth[(labels != region) & (labels >= 0)]):
            expected = _OWN_FOLD * (sums[other] + 1) * sums[region].sum() / max(sums[other].sum(), 1)
            if np.count_nonzero(sums[region] > expected + _LEAST_Z * np.sqrt(expected)) < _OWN_GENES:
                found[region] = "depth"
    return found


def by_fields(fields: Array, graph: Sparse, labels: Array) -> dict[int, str]:
    """The regions whose edges mostly run along those of the fields of view."""
    edges = sparse.coo_matrix(graph)
    own, is_seam = labels[edges.row], fields[edges.row] != fields[edges.col]
    is_edge = (own >= 0) & (own != labels[edges.col])
    lengths, along = (np.bincount(own[mask], minlength=labels.max() + 1) for mask in (is_edge, is_edge & is_seam))
    chance = is_seam.mean() if len(is_seam) else 1
    follows = (lengths >= _FEWEST_EDGES) & (along > (chance + _MOST * (1 - chance)) * lengths)
    return dict.fromkeys(np.flatnonzero(follows).tolist(), "fields of view")


def by_acquisition(spectra: Sparse, graph: Sparse, labels: Array) -> dict[int, str]:
    """The regions whose contrast with the others is a trend over the run. The rows are in the order of acquisition.

    Of what neighbours share of that contrast, nearly all must lie between stretches of the run, not within them.
    """
    rows = np.flatnonzero(labels >= 0)
    roots, graph, labels = spectra[rows].sqrt(), graph[rows][:, rows], labels[rows]
    scores = roots @ (pseudobulk(roots, labels) / np.bincount(labels)[:, None] - np.asarray(roots.mean(axis=0))).T
    scores -= scores.mean(axis=0)
    stretch = np.arange(len(rows)) // int(np.sqrt(len(rows)))
    within = scores - (group_sums(scores, stretch, stretch.max() + 1) / np.bincount(stretch)[:, None])[stretch]
    follows = lag_covariance(graph, within) < _WITHIN_STRETCHES * lag_covariance(graph, scores)
    return dict.fromkeys(np.flatnonzero(follows).tolist(), "order of acquisition")


def pseudobulk(values: Sparse, labels: Array) -> Array:
    return group_sums(values, labels, labels.max() + 1).astype(np.float64)


def _most_similar(sums: Array) -> Array:
    roots = np.sqrt(sums / np.maximum(sums.sum(axis=1, keepdims=True), 1))
    return (cdist(roots, roots) + np.diag(np.full(len(sums), np.inf))).argmin(axis=1)


def _excess(first: Array, second: Array) -> float:
    """The deviance between two profiles, less what counting alone gives."""
    total, part = first + second, first.sum() / max(first.sum() + second.sum(), 1)
    deviance = 2 * (special.kl_div(first, total * part) + special.kl_div(second, total * (1 - part))).sum()
    return float(deviance - np.count_nonzero(total))
