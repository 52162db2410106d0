"""MAGIC (van Dijk et al. 2018) at its defaults: on CPM as in the MIST paper, or on its root as its authors advise."""

import magic
import numpy as np
from exchange import VARIANT, run_denoiser


def denoise(counts, per_million):
    power = 2 if VARIANT == "sqrt" else 1
    smoothed = magic.MAGIC(random_state=0).fit_transform((counts * per_million) ** (1 / power), genes="all_genes")
    return np.maximum(smoothed, 0) ** power


run_denoiser(denoise)
