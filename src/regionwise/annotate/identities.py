"""Putative identities of ions, by mass.

Decoys are adducts that no ion has, such as scandium's (Palmer et al. 2017, Nat Methods 14, 57). They match by chance
alone, and so show how many of a real adduct's matches chance would give.
"""

from functools import cache

import numpy as np
import pandas as pd
from molmass import ELECTRON, Formula

from regionwise.arrays import Array

# What is added and what is lost. Each makes one charge.
ADDUCTS = {
    "positive": {"+H": ("H", ""), "+Na": ("Na", ""), "+K": ("K", ""), "+NH4": ("NH4", ""), "+H-H2O": ("", "OH")},
    "negative": {"-H": ("", "H"), "+Cl": ("Cl", ""), "+HCOO": ("CHO2", ""), "+CH3COO": ("C2H3O2", "")},
}
# Light ones, so that the same compounds stay in range.
_DECOYS = ("He", "Be", "B", "F", "Ne", "Mg", "Al", "Si", "P", "Ar", "Sc", "Ti", "V", "Cr", "Mn", "Co")
COLUMNS = ["feature", "putative_name", "formula", "adduct", "polarity", "ppm_error", "expected_isotope", "decoy_rate"]


def match_masses(mz: pd.Series, compounds: pd.DataFrame, adducts: dict[str, str], ppm: float) -> pd.DataFrame:
    """`mz` is indexed by feature, `compounds` has `name, formula, mass`, and `adducts` gives each one's polarity."""
    compounds = compounds.sort_values("mass", kind="stable")
    masses, observed, tables = compounds["mass"].to_numpy(), mz.to_numpy(), []

    def spans(shift: float) -> Array:
        return np.searchsorted(masses, [observed / (1 + sign * ppm * 1e-6) - shift for sign in (1, -1)])

    for adduct, polarity in adducts.items():
        (gained, lost), electrons = ADDUCTS[polarity][adduct], ELECTRON.mass * (1 if polarity == "negative" else -1)
        starts, ends = spans(shift := _mass(gained) - _mass(lost) + electrons)
        if not (matched := np.count_nonzero(ends > starts)):
            continue
        chance = np.mean([np.count_nonzero(np.diff(spans(_mass(decoy) + electrons), axis=0)) for decoy in _DECOYS])
        ions = np.repeat(np.arange(len(mz)), ends - starts)
        found = compounds.iloc[np.concatenate([np.arange(*span) for span in zip(starts, ends, strict=True)])]
        errors = 1e6 * (observed[ions] / (found["mass"].to_numpy() + shift) - 1)
        heavy = [
            _heavier(formula) + _heavier(gained) - _heavier(lost) if formula else np.nan for formula in found["formula"]
        ]
        cells = mz.index[ions], *found[["name", "formula"]].to_numpy().T, adduct, polarity, errors, heavy
        tables.append(pd.DataFrame(dict(zip(COLUMNS, (*cells, min(chance / matched, 1)), strict=True))))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


@cache
def _mass(formula: str) -> float:
    return Formula(formula).monoisotopic_mass if formula else 0.0


@cache
def _heavier(formula: str) -> float:
    """The height of the peak that is one neutron up, over that of the main peak. It adds up over a formula's parts."""
    if not formula:
        return 0.0
    parsed = Formula(formula)
    peaks, main = parsed.spectrum(), parsed.isotope.massnumber
    return peaks[main + 1].fraction / peaks[main].fraction if main + 1 in peaks else 0.0
