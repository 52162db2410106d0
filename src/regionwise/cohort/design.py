"""The model of one comparison: its replicates, pairs and covariates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array


@dataclass(frozen=True)
class Design:
    replicate: Array  # of each sample
    is_treated: Array  # of each replicate
    matrix: Array | None  # its last column is the condition. None if that cannot be tested
    test: str


def design_for(is_treated: Array, pairs: pd.Series, covariates: pd.DataFrame) -> Design:
    """Samples of one pair and one condition are one replicate. With two whole pairs, pairs enter the model."""
    individual = pd.factorize(pairs)[0]
    individual = np.where(individual < 0, len(pairs) + np.arange(len(pairs)), individual)
    _, first, replicate = np.unique(2 * individual + is_treated, return_index=True, return_inverse=True)
    treated, individual = is_treated[first], individual[first]
    if min(treated.sum(), (~treated).sum()) < 2:
        return Design(replicate, treated, None, "descriptive")
    is_paired = np.count_nonzero(np.bincount(individual) == 2) >= 2
    blocks = individual[:, None] == np.unique(individual) if is_paired else np.ones((len(first), 1))
    own = pd.get_dummies(covariates.reset_index(drop=True).assign(constant=1.0), dtype=float).groupby(replicate).mean()
    others = _independent(np.column_stack([blocks, own / own.abs().max().replace(0, 1)]).astype(float))
    matrix = np.column_stack([others, treated])
    if np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        return Design(replicate, treated, None, "confounded")
    if len(matrix) == matrix.shape[1]:
        return Design(replicate, treated, None, "descriptive")
    return Design(replicate, treated, matrix, "paired moderated t" if is_paired else "moderated t")


def typed(covariates: pd.DataFrame) -> pd.DataFrame:
    """Numbers become a slope, and text becomes groups. So do the repeated numbers 1, 2, 3, ..., as of batches."""

    def of(cells: pd.Series) -> pd.Series:
        numbers = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce")
        is_count = set(numbers) == set(range(1, numbers.nunique() + 1)) and numbers.duplicated().any()
        return cells.astype(str).str.casefold() if numbers.isna().any() or is_count else numbers

    return pd.DataFrame({name: of(cells) for name, cells in covariates.items()}, covariates.index)


def _independent(columns: Array) -> Array:
    """An orthonormal basis of them: a covariate that is constant within pairs adds nothing to those."""
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > 1e-9 * sizes[0]]
