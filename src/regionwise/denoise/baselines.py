"""Simple estimates that any denoiser has to beat."""

import numpy as np

from regionwise.core.arrays import totals
from regionwise.denoise.base import Estimate, Slide
from regionwise.prepare.counts import MILLION
from regionwise.spatial.neighbours import averaging


def observed(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    return Estimate(slide.dense_cpm("no denoising"))


def gene_mean(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    """Fill a gene's zeros with the mean of its non-zero values, taken on the log scale."""
    cpm = slide.dense_cpm("the gene mean")
    mean = np.expm1(np.log1p(cpm).sum(axis=0) / np.maximum(slide.counts.getnnz(axis=0), 1))
    return Estimate(np.where(cpm > 0, cpm, mean.astype(np.float32)))


def depth_mean(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    """Every spot has the slide's gene shares, so its expected count is its depth times the share."""
    shares = totals(slide.counts, axis=0) / slide.depth.sum()
    return Estimate(np.broadcast_to((MILLION * shares).astype(np.float32), slide.counts.shape))


def spatial_neighbours(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    """The MIST paper's spKNN: fill a zero with the mean of the lattice neighbours, their zeros included."""
    cpm = slide.dense_cpm("spKNN")
    return Estimate(np.where(cpm > 0, cpm, averaging(slide.graph) @ cpm))
