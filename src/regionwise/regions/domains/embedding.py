"""A tissue as the method sees it: binned if need be, in an order that owes nothing to the input's, and embedded."""

from functools import cached_property

import numpy as np

from regionwise.core.arrays import Array
from regionwise.core.parallel import progress
from regionwise.regions.base import Embedding, Tissue
from regionwise.regions.domains.binning import Bins, bin_side
from regionwise.regions.domains.components import moran_p
from regionwise.regions.domains.parameters import DEFAULTS, Parameters
from regionwise.regions.domains.subgraph import Subgraph, group_means
from regionwise.spatial.neighbours import neighbour_graph


def as_subgraph(tissue: Tissue, seed: int, parameters: Parameters) -> Subgraph:
    samples = np.zeros(len(tissue.coordinates), int) if tissue.samples is None else tissue.samples
    return Subgraph(tissue.values, tissue.graph, tissue.coordinates, tissue.modality, samples, seed, parameters)


class Embedded:
    def __init__(self, tissue: Tissue, seed: int, parameters: Parameters = DEFAULTS) -> None:
        whole, self.bins = as_subgraph(tissue, seed, parameters), None
        if (side := bin_side(whole)) > 1:
            progress("binning %s locations", f"{len(whole):,}")
            self.bins = Bins(whole, side)
            ordered, self.rows = self.bins.tissue, self.bins.of
        else:
            ordered = whole.part(order := whole.location_order())
            self.rows = np.argsort(order)
            if tissue.samples is None and not np.diff(ordered.coordinates, axis=0).any(axis=1).all():
                ordered.graph = neighbour_graph(ordered.coordinates)  # the input's order chose among coincident ones
        self.tissue, self.feature_places = ordered.with_features_in_order()
        self.components, self._given = tissue.modality.embedding(self.tissue), tissue.representation

    @cached_property
    def scores(self) -> Array:
        return self.components.weighted() if self._given is None else group_means(self._given, self.rows).astype("f4")

    def pattern_p(self) -> float:
        return self.components.pattern_p() if self._given is None else moran_p(self.tissue, self.scores)

    def in_input_order(self) -> Embedding:
        return Embedding(self.scores, self.rows) if self.bins else Embedding(self.scores[self.rows])
