"""MIST's imputation: low-rank completion of each region together with a share of the other spots."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from regionwise.core.arrays import Array
from regionwise.denoise.base import Estimate, Slide
from regionwise.denoise.completion import check_gram_size, complete_matrix

Batch = tuple[Array, Array]  # the spots that take the batch's result, and those that only inform it
_WORTH_THREADS = 1_000  # on the shorter side; below it, threads mostly wait for one another


def denoise(slide: Slide, *, seed: int = 0, threads: int = 1, batches: int = 5) -> Estimate:
    """A region's spots average their `batches` results, and an isolated spot its one result per region."""
    cpm, labels = slide.dense_cpm("MIST"), slide.regions()
    if labels.max() < 0:
        return denoise_whole(slide, threads=threads)
    return Estimate(_average(cpm, list(mini_batches(labels, batches, seed)), threads))


def denoise_unbatched(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    """The paper's ablation: each region is completed once, with all isolated spots and no other region's."""
    cpm, labels = slide.dense_cpm("MIST"), slide.regions()
    groups = [np.flatnonzero((labels == region) | (labels < 0)) for region in range(max(labels.max(), 0) + 1)]
    return Estimate(_average(cpm, [(spots, spots[:0]) for spots in groups], threads))


def denoise_whole(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    """McImpute (Mongia et al. 2019): the same completion on the whole slide."""
    with threadpool_limits(threads if min(slide.counts.shape) > _WORTH_THREADS else 1):
        return Estimate(complete_matrix(slide.dense_cpm("McImpute")))


def mini_batches(labels: Array, batches: int, seed: int) -> Iterator[Batch]:
    rng = np.random.default_rng(seed)
    for region in range(labels.max() + 1):
        core = np.flatnonzero(labels == region)
        isolated = np.array_split(rng.permutation(np.flatnonzero(labels < 0)), batches)
        others = np.array_split(rng.permutation(np.flatnonzero((labels >= 0) & (labels != region))), batches)
        if len(core) == len(labels):  # every batch would be the same
            isolated, others = isolated[:1], others[:1]
        for own, guests in zip(isolated, others, strict=True):
            yield np.concatenate([core, own]), guests


def _average(cpm: Array, batches: list[Batch], threads: int) -> Array:
    for own, guests in batches:
        check_gram_size((len(own) + len(guests), cpm.shape[1]))

    def complete(batch: Batch) -> Array:
        return complete_matrix(cpm[np.concatenate(batch)])[: len(batch[0])]

    total, times = np.zeros_like(cpm), np.zeros((len(cpm), 1), np.float32)
    # One BLAS thread a batch, and sums in batch order: the result is the same for any number of threads.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        results = tqdm(pool.map(complete, batches), "Imputing", len(batches), unit="batch", delay=15, mininterval=5)
        for (own, _), completed in zip(batches, results, strict=True):
            total[own] += completed
            times[own] += 1
    total /= times
    np.copyto(total, cpm, where=cpm > 0)  # averaging equal values can still round them
    return total
