"""The ions that a compound forms: their masses, their names and their isotopes."""

import re
from functools import cache

import numpy as np
from molmass import ELECTRON, ELEMENTS, Formula

from regionwise.core.arrays import Array

# What is added and what is lost. Each makes one charge.
ADDUCTS = {
    "positive": {"+H": ("H", ""), "+Na": ("Na", ""), "+K": ("K", ""), "+NH4": ("NH4", ""), "+H-H2O": ("", "OH")},
    "negative": {"-H": ("", "H"), "+Cl": ("Cl", ""), "+HCOO": ("CHO2", ""), "+CH3COO": ("C2H3O2", "")},
}
SIGNS = {"positive": 1, "negative": -1}
# A compound that is an ion by itself has the mass of a neutral one with a proton more or less, and is ranked with them.
BY_PROTON = {"positive": "+H", "negative": "-H"}
BY_ITSELF = {"positive": "M+", "negative": "M-"}
# Elements that form no adducts. They are light, so that the same compounds stay in range.
DECOYS = ("He", "Be", "B", "F", "Ne", "Mg", "Al", "Si", "P", "Ar", "Sc", "Ti", "V", "Cr", "Mn", "Co")


def shift(adduct: str, polarity: str) -> float:
    """The ion's m/z less the neutral mass, for an adduct or a decoy element."""
    gained, lost = ADDUCTS[polarity].get(adduct, (adduct, ""))
    return _mass(gained) - _mass(lost) - SIGNS[polarity] * ELECTRON.mass


def notation(adduct: str, polarity: str) -> str:
    """Such as `[M+K]+` or `[M]-`."""
    return f"[M{'' if adduct == BY_ITSELF[polarity] else adduct}]{'+' if polarity == 'positive' else '-'}"


def isotope_terms(formula: str) -> Array:
    """Two sums over a formula's atoms, from which `isotope_heights` follow. They add up over its parts."""
    atoms = re.findall(r"([A-Z][a-z]?)(\d*)", re.sub(r"\[.*?]\d*", "", formula))  # labels have no isotopes
    return sum((int(n or 1) * _terms_of(symbol) for symbol, n in atoms), np.zeros(2))


def adduct_terms(adduct: str, polarity: str) -> Array:
    gained, lost = ADDUCTS[polarity][adduct]
    return isotope_terms(gained) - isotope_terms(lost)


def isotope_heights(terms: Array) -> Array:
    """M+1 and M+2 over the main peak, for each row of terms."""
    return np.column_stack([terms[:, 0], terms[:, 1] + terms[:, 0] ** 2 / 2])


@cache
def _terms_of(symbol: str) -> Array:
    """The first two terms in x of log(1 + a x + b x²), where a and b are the isotopes one and two neutrons up."""
    abundances = {number: isotope.abundance for number, isotope in ELEMENTS[symbol].isotopes.items()}
    main = max(abundances, key=abundances.__getitem__)
    one, two = (abundances.get(main + step, 0) / abundances[main] for step in (1, 2))
    return np.array([one, two - one**2 / 2])


@cache
def _mass(formula: str) -> float:
    return Formula(formula).monoisotopic_mass if formula else 0.0
