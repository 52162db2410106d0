"""What the masses alone say: which compounds lie near each ion, how common each adduct is, and the calibration.

An ion is either one adduct of a listed compound, whose mass it has but for an error, or is unknown and lies anywhere
among the listed masses. The shares of this mixture are fitted by expectation-maximisation.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regionwise.annotate.identities.adducts import BY_PROTON, SIGNS, shift
from regionwise.core.arrays import Array

_REACH = 100  # ppm, to which miscalibration is looked for
_WIDTHS = (0.1, 0.2, 0.4)  # of the errors' distribution, in tolerances
_OFFSET_COST = 5  # in log likelihood; twice that beyond the tolerance, where many more offsets are tried
_ROUNDS, _LAST_ROUNDS = 30, 1000  # the shares of adducts that mimic each other settle slowly


@dataclass(frozen=True)
class MassFit:
    polarity: str
    adducts: list[str]
    near: pd.DataFrame  # `ion, compound, adduct, error`, out to `n_windows` windows on each side of the matches
    n_windows: int
    offset: float  # the typical error of a true match, in ppm
    width: float
    shares: Array  # of the ions, for each adduct
    log_likelihood: float  # against all ions being unknown

    def closeness(self, errors: Array) -> Array:
        return closeness(errors - self.offset, self.width)


def closeness(errors: Array, width: float) -> Array:
    """Cauchy's curve, with a peak of 1. Its tails allow for peaks that a neighbour has pulled aside."""
    return 1 / (1 + (errors / width) ** 2)


def within(observed: Array, listed: Array, ppm: float) -> pd.DataFrame:
    """`ion, compound, error` for every pair that is this close. `listed` is sorted."""
    starts, ends = np.searchsorted(listed, [observed / (1 + sign * ppm * 1e-6) for sign in (1, -1)])
    counts = ends - starts
    ions = np.repeat(np.arange(len(observed)), counts)
    compounds = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
    return pd.DataFrame({"ion": ions, "compound": compounds, "error": 1e6 * (observed[ions] / listed[compounds] - 1)})


def can_form(compounds: pd.DataFrame, adduct: str, polarity: str, asked: Sequence[str]) -> Array:
    """Which rows of a table of compounds can give this adduct."""
    is_neutral = (compounds["charge"] == 0) & (adduct in asked)
    if adduct == "+H-H2O":
        is_neutral &= compounds["formula"].str.contains("O") | (compounds["formula"] == "")
    return (is_neutral | ((compounds["charge"] == SIGNS[polarity]) & (adduct == BY_PROTON[polarity]))).to_numpy()


def fit_masses(mz: Array, masses: Array, able: dict[str, Array], polarity: str, ppm: float) -> MassFit:
    """`masses` are distinct and sorted, and `able` says which of them can give each adduct."""
    n_windows = int(np.clip(_REACH / (2 * ppm), 3, 50))
    reach, tables = (2 * n_windows + 1) * ppm, []
    for code, (adduct, is_able) in enumerate(able.items()):
        pairs = within(mz, masses + shift(adduct, polarity), reach)
        tables.append(pairs[is_able[pairs["compound"]]].assign(adduct=code))
    near = pd.concat(tables).sort_values("error", kind="stable", ignore_index=True)
    errors, cells = near["error"].to_numpy(), (near["ion"] * len(able) + near["adduct"]).to_numpy()
    density = np.bincount(cells)[cells] / (2 * reach)  # of listed masses about the ion, per ppm

    def mixture(offset: float, width: float, density: Array = density, rounds: int = _ROUNDS) -> tuple[float, Array]:
        part = slice(*np.searchsorted(errors, [offset - ppm, offset + ppm]))
        ratios = closeness(errors[part] - offset, width) / (2 * width * np.arctan(ppm / width)) / density[part]
        by_ion = np.bincount(cells[part], ratios, len(mz) * len(able)).reshape(len(mz), len(able))
        return _fit_shares(by_ion[by_ion.any(axis=1)], len(mz), rounds)

    def cost(offset: float) -> float:
        return _OFFSET_COST * (int(offset != 0) + int(abs(offset) > ppm))

    offsets = np.arange(-10 * n_windows, 10 * n_windows + 1) * ppm / 5
    offset = max(offsets, key=lambda offset: mixture(offset, _WIDTHS[1] * ppm)[0] - cost(offset))
    width = max((share * ppm for share in _WIDTHS), key=lambda width: mixture(offset, width)[0])
    log_likelihood = mixture(offset, width)[0] - cost(offset)
    # Where two adducts give the same atoms, the noise in their densities must not decide between them.
    common = pd.Series(density).groupby(near["ion"]).transform("max").to_numpy()
    shares = mixture(offset, width, common, _LAST_ROUNDS)[1]
    return MassFit(polarity, list(able), near, n_windows, float(offset), width, shares, log_likelihood)


def _fit_shares(ratios: Array, n_ions: int, rounds: int) -> tuple[float, Array]:
    """The log likelihood and the adducts' shares. `ratios` is matched ions x adducts, each against being unknown."""
    n_adducts = ratios.shape[1]
    shares = np.full(n_adducts, 0.5 / n_adducts)
    for _ in range(rounds):
        ions = shares * ((1 / (1 - shares.sum() + ratios @ shares)) @ ratios)
        shares = (ions + 0.5) / (n_ions + 0.5 * (n_adducts + 1))  # half an ion each, so that none is ruled out
    unknown = 1 - shares.sum()
    return float(np.log(unknown + ratios @ shares).sum() + (n_ions - len(ratios)) * np.log(unknown)), shares
