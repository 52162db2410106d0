"""One real image through several methods, as in Prasad 2022's Figure 6."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from regionwise import regions
from regionwise.regions.base import Tissue, by_size


def segment(
    tissue: Tissue, methods: Sequence[str], n_regions: int, with_curves: bool, settings: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Each method's labels at `n_regions` and, if wanted, its indices for every candidate number."""
    maps, curves = [], [pd.DataFrame(columns=["method", "reduction", "n_regions"])]
    with threadpool_limits(1):
        for method in methods:
            detect, options = regions.METHODS[method].load(), {"seed": tissue.seed, **settings.get(method, {})}
            names = {"method": method, "reduction": tissue.reduction}
            labels = by_size(detect(tissue, n_regions=n_regions, **options).labels) + 1
            table = pd.DataFrame(tissue.coordinates, columns=["x", "y"]).assign(region=labels, **names)
            maps.append(
                table.assign(
                    channels=tissue.values.shape[1], dimensions=tissue.embedding.shape[1], perplexity=tissue.perplexity
                )
            )
            if with_curves:
                curves.append(detect(tissue, n_regions=None, **options).search.assign(**names))
    return {"maps": pd.concat(maps), "curves": pd.concat(curves[1:] or curves)}
