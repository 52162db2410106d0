"""How far the default regions can be trusted: when spots are dropped or thinned, without a pattern, and in number."""

from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from regionwise.core.arrays import Array, with_data
from regionwise.modalities import COUNTS
from regionwise.regions import domains
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.split import leaves
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide

THIRDS = ("low", "middle", "high")
DROPPED, THINNED = 0.02, 0.1  # shares of the spots, and of the molecules


def on_a_sample(tissue: Tissue, truth: Array, seeds: list[int]) -> pd.DataFrame:
    """For each third of the confidence, the share of labelled spots that have their region's commonest label."""
    found = _finished(tissue)
    shuffled = Tissue(tissue.values, np.random.default_rng(seeds[0]).permutation(tissue.coordinates), COUNTS)
    row = steadiness(tissue, seeds) | {"regions_when_shuffled": domains.detect(shuffled).labels.max() + 1}
    return pd.DataFrame([row | agreement_by_confidence(found.labels, found.columns["confidence"], truth)])


def steadiness(tissue: Tissue, seeds: list[int]) -> dict[str, float]:
    """The mean ARI with the first map, over a draw for each seed; and how well low confidence foretells a change."""
    first, counts, rows = _finished(tissue), sparse.csr_matrix(tissue.values), []
    for rng in map(np.random.default_rng, seeds):
        kept = rng.random(counts.shape[0]) >= DROPPED
        dropped = _finished(Tissue(counts[kept], tissue.coordinates[kept], COUNTS))
        fewer = with_data(counts, rng.binomial(counts.data.astype(int), 1 - THINNED).astype(np.float32)).copy()
        fewer.eliminate_zeros()
        thinned = _finished(Tissue(fewer, tissue.coordinates, COUNTS))
        successor = pd.crosstab(first.labels, thinned.labels).idxmax(axis=1).to_numpy()
        stays = thinned.labels == successor[first.labels]
        rows.append(
            {
                "regions_dropped": adjusted_rand_score(first.labels[kept], dropped.labels),
                "subregions_dropped": adjusted_rand_score(leaves(first.splits)[kept], leaves(dropped.splits)),
                "regions_thinned": adjusted_rand_score(first.labels, thinned.labels),
                "subregions_thinned": adjusted_rand_score(leaves(first.splits), leaves(thinned.splits)),
                "confidence_auc": np.nan if stays.all() else roc_auc_score(stays, first.columns["confidence"]),
            }
        )
    return pd.DataFrame(rows).mean().to_dict()


def _finished(tissue: Tissue) -> Segmentation:
    found = domains.detect(tissue)
    found.finish()
    return found


def agreement_by_confidence(labels: Array, confidence: Array, truth: Array) -> dict[str, float]:
    spots = pd.DataFrame({"region": labels, "confidence": confidence, "truth": truth}).query("truth >= 0")
    agrees = spots["truth"] == spots.groupby("region")["truth"].transform(lambda own: own.mode()[0])
    ordered = agrees.to_numpy(float)[np.argsort(spots["confidence"].to_numpy(), kind="stable")]
    return {name: pd.Series(part).mean() for name, part in zip(THIRDS, np.array_split(ordered, 3), strict=True)}


def on_simulated_slides(seed: int) -> pd.DataFrame:
    """Slides of 1,024 spots with 2 to 10 uniform regions."""
    lattice, rows = hexagonal_lattice(32, 32), []
    for number, (depth, n) in enumerate(product((300, 1_000, 3_000, 10_000), range(2, 11))):
        slide = simulate_slide(lattice, n_regions=n, n_genes=400, depth=depth, seed=seed + number)
        found = domains.detect(Tissue(slide.counts, lattice, COUNTS), seed=seed)
        found.finish()
        split = sum(part.parent.isdigit() for part in found.splits)
        rows.append((depth, n, found.labels.max() + 1, split, adjusted_rand_score(slide.labels, found.labels)))
    return pd.DataFrame(rows, columns=["depth", "regions", "found", "split", "ari"])
