"""An imzML or Analyze 7.5 image, as an AnnData of pixels x m/z channels."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from anndata import AnnData

from regionwise.errors import InputError
from regionwise.io.analyze import open_analyze
from regionwise.io.imzml import open_imzml
from regionwise.prepare import peaks


def read_spectra(
    path: Path,
    *,
    bin_width: float = 0.1,
    align_ppm: float | None = None,
    centroided: bool | None = None,
    window: int = 3,
    min_snr: float = 0,
) -> AnnData:
    file = open_imzml(path) if path.suffix.lower() == ".imzml" else open_analyze(path)
    is_profile = file.is_profile and peaks.is_evenly_sampled(file.spectra()) if centroided is None else not centroided

    def picked() -> Iterator[peaks.Spectrum]:
        return peaks.pick_peaks(file.spectra(), is_profile, window, min_snr)

    try:
        channels = peaks.aligned_peaks(picked(), align_ppm) if align_ppm else peaks.fixed_bins(bin_width)
        values, mz = peaks.peak_matrix(picked(), channels)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    adata = AnnData(values, obsm={"spatial": file.pixels})
    adata.obs_names = [f"{x:.10g}x{y:.10g}" for x, y in file.pixels]
    adata.var["symbol"] = pd.Index(mz).map("{:.4f}".format)
    return adata
