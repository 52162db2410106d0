"""A denoising test: what a method may see, and a scorer that alone holds the answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import mmwrite

from regionwise import denoise
from regionwise.core.arrays import Array, Sparse
from regionwise.denoise.base import Estimate, Slide, own_regions
from regionwise.io.tsv import write_tsv
from regionwise.studies.benchmarks.timing import timed

Scores = tuple[dict[str, Any], pd.DataFrame]  # one row of the summary, and any number of rows of details


@dataclass
class Problem:
    counts: Sparse
    depth: Array
    coordinates: Array
    score: Callable[[Estimate], Scores]

    def solve(self, method: str, *, seed: int, threads: int = 1, **settings: Any) -> tuple[Estimate, float]:
        """The estimate and the seconds that it took, with any regions found from the visible counts alone."""
        find_regions = partial(own_regions, method, self.counts, self.coordinates, seed)
        slide = Slide(self.counts, self.depth, self.coordinates, find_regions)
        estimate, seconds = timed(denoise.METHODS[method].load(), slide, seed=seed, threads=threads, **settings)
        return estimate, seconds + timed(estimate.cpm)[1]

    def read_solution(self, path: Path) -> tuple[Estimate, float]:
        """A peer's answer, in the format of `scripts/peers/exchange.py`."""
        numbers = np.fromfile(path, "<f4")
        return Estimate(numbers[1:].reshape(self.counts.shape)), float(numbers[0])


def write_for_peer(folder: Path, counts: Sparse, depth: Array, coordinates: Array) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    mmwrite(folder / "counts.mtx", counts.astype(np.int64), symmetry="general")
    write_tsv(pd.DataFrame(coordinates, columns=["x", "y"]).assign(depth=depth.astype(np.int64)), folder / "spots.tsv")


def score_all(
    problems: Sequence[Problem], solutions: Mapping[str, Iterable[tuple[Estimate, float]]]
) -> Mapping[str, pd.DataFrame]:
    """`solutions` has each method's, in the order of the problems."""
    rows, details = [], []
    for method, own in solutions.items():
        for problem, (estimate, seconds) in zip(problems, own, strict=True):
            summary, detail = problem.score(estimate)
            rows.append({"method": method, **summary, "seconds": seconds})
            details.append(detail.assign(method=method)[["method", *detail]])
    first = [
        name for name in ("method", "fold", "rmse", "pcc", "deviance", "false_pairs", "seconds") if name in rows[0]
    ]
    return {"summary": pd.DataFrame(rows)[list(dict.fromkeys([*first, *rows[0]]))], "details": pd.concat(details)}
