"""The default regions: a hidden Markov random field on the components that neighbours share.

1. `embedding` reduces the features to `components`, which are tested for a pattern. Without one, there is one region.
2. `partition` smooths the components, and fits a `mixture` with a Potts prior from a `kmeans` start.
3. `number` chooses among the partitions, whose regions must show `differences`.
4. `resampling` measures each label's confidence, and `validation` tests the partition on held-out features.
5. `tree` does the same inside each region.

`binning` runs all this on bins, where locations are very shallow or very many. `parameters` has the constants.
"""

from dataclasses import replace

import numpy as np

from regionwise.core.arrays import Array
from regionwise.core.parallel import progress
from regionwise.regions.base import Segmentation, Tissue, by_size
from regionwise.regions.domains import number, tree, validation
from regionwise.regions.domains.binning import Bins
from regionwise.regions.domains.boundary import is_boundary
from regionwise.regions.domains.embedding import Embedded, as_subgraph
from regionwise.regions.domains.parameters import DEFAULTS, Parameters
from regionwise.regions.domains.partition import Partitioner
from regionwise.regions.domains.resampling import Resamples
from regionwise.regions.domains.subgraph import group_means
from regionwise.regions.split import Split


def detect(
    tissue: Tissue,
    *,
    n_regions: int | None = None,
    seed: int = 0,
    max_regions: int = 20,
    max_subregions: int = 60,
    parameters: Parameters = DEFAULTS,
) -> Segmentation:
    embedded = Embedded(tissue, seed, parameters)
    found = _segment(embedded, n_regions, max_regions, max_subregions)
    return _at_locations(found, embedded.bins) if embedded.bins else _in_input_order(found, embedded.rows)


def validate(tissue: Tissue, found: Segmentation, seed: int) -> None:
    """Give another method's regions their root, with the labels that each half of the features gives them."""
    whole, labels = as_subgraph(tissue, seed, DEFAULTS), by_size(found.labels)
    order, again = whole.location_order(), np.array([labels, labels])
    ordered, places = whole.part(order).with_features_in_order()
    if labels.max() > 0:
        again[:, order] = validation.relabelled(validation.halves_of(tissue.modality.embedding(ordered)), labels[order])
    found.halves, found.splits = places % 2, [Split("", _numbers(labels), np.arange(len(labels)), labels, again)]


def subdivide(embedded: Embedded, labels: Array, ids: list[str], max_subregions: int) -> list[Split]:
    """The tree below regions that the user taught. `labels` are the locations', with -1 for none."""
    n_regions, tissue = labels.max() + 1, embedded.tissue
    own = group_means(np.eye(n_regions + 1, dtype=np.float32)[labels], embedded.rows).argmax(axis=1)
    own[own == n_regions] = -1
    again = (
        validation.relabelled(validation.halves_of(embedded.components), own) if own.max() > 0 else np.array([own, own])
    )
    splits = tree.grow(tissue, Split("", ids, np.arange(len(tissue)), own, again), max_subregions)
    if embedded.bins:
        return embedded.bins.spread(splits, labels)
    return [split.at(np.argsort(embedded.rows)[split.spots]) for split in splits]


def _numbers(labels: Array) -> list[str]:
    return [str(label + 1) for label in range(labels.max() + 1)]


def _segment(embedded: Embedded, n_regions: int | None, max_regions: int, max_subregions: int) -> Segmentation:
    tissue, components, p_value = embedded.tissue, embedded.components, embedded.pattern_p()
    given, n = tissue.parameters, len(tissue)
    found = Segmentation(np.zeros(n, int), halves=embedded.feature_places % 2, embedding=embedded.in_input_order())
    if n_regions or p_value <= given.level:
        progress("dividing into regions")
        partitioner = Partitioner(components, embedded.scores)
        found.metadata = {"components": partitioner.scores.shape[1], "smoothing": partitioner.strength}
    if n_regions:
        found.labels = partitioner.into(n_regions)
    elif p_value <= given.level:
        most = min(max_regions, n // given.smallest_part)
        found.search, found.labels = number.search(partitioner, most)
        found.metadata |= {
            "note": number.remark(found.search, most, given),
            "as_good": number.as_good(found.search, given),
        }
    else:
        found.metadata = {"note": "No spatial pattern is strong enough to draw regions."}
    labels = found.labels
    found.metadata["n_regions"] = int(labels.max() + 1)

    def finish() -> None:
        found.columns = {"confidence": np.ones(n), "boundary": np.zeros(n, bool)}
        root = Split("", _numbers(labels), np.arange(n), labels, np.array([labels, labels]))
        if labels.max() > 0:
            progress("resampling")
            found.columns = {
                "confidence": Resamples(partitioner).confidence(labels),
                "boundary": is_boundary(partitioner, labels),
            }
            halves = validation.halves_of(components, partitioner.strength)
            root = validation.validated(halves, "", root.names, root.spots, labels)
        root.pattern_z = tree.as_z(p_value)
        others = {
            k: labels if k == len(root.names) else partitioner.into(k) for k in number.nearby(found.search, given)
        }
        found.alternatives = {k: own for k, own in others.items() if own.max() + 1 == k}
        progress("looking for subregions")
        found.splits = tree.grow(tissue, root, max_subregions)

    found.finish = finish
    return found


def _in_input_order(ordered: Segmentation, places: Array) -> Segmentation:
    order = np.argsort(places)
    found = replace(ordered, labels=ordered.labels[places])

    def finish() -> None:
        ordered.finish()
        found.columns = {name: column[places] for name, column in ordered.columns.items()}
        found.alternatives = {k: labels[places] for k, labels in ordered.alternatives.items()}
        found.splits = [split.at(order[split.spots]) for split in ordered.splits]

    found.finish = finish
    return found


def _at_locations(binned: Segmentation, bins: Bins) -> Segmentation:
    refined = np.empty(len(bins.of), int)
    refined[bins.order] = bins.refined(bins.order, np.arange(len(bins.tissue)), binned.labels)
    ranks = np.argsort(np.argsort(-np.bincount(refined), kind="stable"))
    binned.labels[:] = ranks[binned.labels]  # so that the tree is numbered as the locations are
    found = replace(binned, labels=ranks[refined], metadata=binned.metadata | {"tile_side": bins.side})

    def finish() -> None:
        binned.finish()
        found.columns = {name: column[bins.of] for name, column in binned.columns.items()}
        found.alternatives = {k: labels.astype(np.int16)[bins.of] for k, labels in binned.alternatives.items()}
        if len(ranks) in found.alternatives:
            found.alternatives[len(ranks)] = found.labels
        found.splits = bins.spread(binned.splits, found.labels)

    found.finish = finish
    return found
