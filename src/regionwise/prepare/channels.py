"""Finding an ion by its mass."""

import numpy as np
import pandas as pd

from regionwise.core.errors import InputError


def nearest_channel(channels: pd.Index, mz: float) -> int:
    gaps = np.abs(pd.to_numeric(channels, errors="coerce").to_numpy(np.float64) - mz)
    if not (gaps <= 0.5).any():
        raise InputError(f"no channel is within 0.5 of m/z {mz:g}")
    return int(np.nanargmin(gaps))
