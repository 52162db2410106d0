"""Values that no method can use."""

import numpy as np

from regionwise.core.arrays import Sparse, blocks
from regionwise.core.errors import InputError
from regionwise.core.modality import Modality


def check_values(values: Sparse, source: object, modality: Modality) -> None:
    for block in blocks(values.nnz, 1):
        part = values.data[block]
        if not np.isfinite(part).all():
            raise InputError(f"{source} has missing or infinite values")
        if (part < 0).any():
            raise InputError(f"{source} has negative values, such as {part.min():g}; give raw counts or intensities")
        if modality.whole_numbers and (fractional := part[part != np.round(part)]).size:
            raise InputError(
                f"{source} has values such as {fractional[0]:g}, which look log-transformed or normalised; "
                "give raw counts (or set the modality to msi for peak intensities)"
            )
