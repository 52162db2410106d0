"""Putative identities of ions, each with its false discovery rate.

An identity can be wrong in two ways. The match can be chance, which decoys measure. Or the ion can be another listed
compound of nearly the same mass, which they do not: its rivals are weighed for that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regionwise.annotate.identities import decoys, images
from regionwise.annotate.identities.adducts import (
    ADDUCTS,
    BY_PROTON,
    adduct_terms,
    isotope_heights,
    isotope_terms,
    notation,
    shift,
)
from regionwise.annotate.identities.images import Peaks
from regionwise.annotate.identities.listing import grouped, named
from regionwise.annotate.identities.masses import MassFit, can_form, fit_masses
from regionwise.annotate.isotopes import PER_DALTON
from regionwise.core.arrays import Array, totals
from regionwise.core.errors import InputError

__all__ = ["ADDUCTS", "Identities", "Peaks", "UnknownPolarityError", "grouped", "identify", "notation"]

_CLEAR = 10  # the log likelihood ratio that decides the polarity
_FITS = 1.5  # how many times higher or lower than expected an isotope may be
_FLOOR = 0.25  # of a factor of the score, since a faint ion may be real and show neither isotopes nor a picture
_PARTNER = 10  # how many times likelier an adduct is made by a perfect partner
_TALLEST = 50  # the ions that must show isotopes if any do


class UnknownPolarityError(InputError):
    """Nothing states the polarity, and the masses do not show it."""


@dataclass(frozen=True)
class Identities:
    table: pd.DataFrame  # a row for each name that matches; `peak` is the ion's place among the peaks
    polarity: str
    offset: float  # by how many ppm the ions lie above the compounds that they fit best
    has_isotopes: bool


def identify(
    peaks: Peaks, ions: Array, compounds: pd.DataFrame, adducts: Mapping[str, Sequence[str]], ppm: float
) -> Identities:
    """Match the peaks at the places `ions` to a table of `read_compounds`. `adducts` lists each possible polarity's."""
    masses, codes = np.unique(compounds["mass"].round(6), return_inverse=True)
    compounds, mz = compounds.assign(compound=codes), peaks.mz[ions]
    forming = {polarity: _forming(compounds, polarity, asked) for polarity, asked in adducts.items()}
    able = {
        polarity: {adduct: np.bincount(codes, rows, len(masses)) > 0 for adduct, rows in by_adduct.items()}
        for polarity, by_adduct in forming.items()
    }
    fit = _likeliest([fit_masses(mz, masses, able[polarity], polarity, ppm) for polarity in adducts])
    matches = decoys.with_decoys(mz, masses, able[fit.polarity], fit, ppm)
    correlations, heights = images.isotopes(peaks, ions)
    ion, adduct = matches["ion"].to_numpy(), matches["adduct"].to_numpy()

    expected = _expected_isotopes(matches, compounds, masses, fit)
    misfit = np.log(heights[ion] / expected) / np.log(_FITS)
    agreement = np.average(np.nan_to_num(np.exp(-(misfit**2) / 2)) * correlations[ion], axis=1, weights=expected)
    shifts = np.array([shift(name, fit.polarity) for name in fit.adducts])
    support = images.partners(peaks, ions, shifts, ppm, fit.width)[ion, adduct]
    evidence = fit.closeness(matches["error"].to_numpy()) * (_FLOOR + agreement) * (1 + (_PARTNER - 1) * support)
    matches["score"] = evidence * (_FLOOR + np.sqrt(images.structure(peaks, ions)))[ion]
    matches["share"] = _shares(matches, evidence * fit.shares[adduct])
    matches["expected_isotope"], matches["observed_isotope"] = expected[:, 0], heights[ion, 0]
    matches["isotope_fit"] = np.select(
        [np.abs(misfit[:, 0]) <= 1, np.isfinite(misfit[:, 0])], ["fits", "differs"], "not seen"
    )

    table = named(_with_rates(matches), compounds, forming[fit.polarity], fit.polarity)
    tallest = np.argsort(-totals(peaks.images[ions], axis=1), kind="stable")[:_TALLEST]
    has_isotopes = np.count_nonzero(correlations[tallest, 0] > 0.5) > len(tallest) / 10
    return Identities(table.assign(peak=ions[table["ion"]]), fit.polarity, fit.offset, bool(has_isotopes))


def _forming(compounds: pd.DataFrame, polarity: str, asked: Sequence[str]) -> dict[str, Array]:
    tried = [adduct for adduct in ADDUCTS[polarity] if adduct in asked or adduct == BY_PROTON[polarity]]
    return {adduct: can_form(compounds, adduct, polarity, asked) for adduct in tried}


def _likeliest(fits: list[MassFit]) -> MassFit:
    """The evidence must be strong, since lipids mimic the other polarity.

    The cation of one lipid has the very atoms of the anion of the next, with one double bond fewer. Only two electrons
    tell them apart, so a fit that needs an offset proves nothing.
    """
    best, *others = sorted(fits, key=lambda fit: -fit.log_likelihood)
    if others and (best.offset or best.log_likelihood < 2 * max(others[0].log_likelihood, 0) + _CLEAR):
        raise UnknownPolarityError(
            "the polarity is not stated, and the masses do not show it; set polarity to positive or negative"
        )
    return best


def _expected_isotopes(matches: pd.DataFrame, compounds: pd.DataFrame, masses: Array, fit: MassFit) -> Array:
    """M+1 and M+2. A decoy gets the real adduct's, since its own element's would give it away as no false target is."""
    terms = np.column_stack([PER_DALTON * masses, np.zeros(len(masses))])  # for a compound that has only a mass
    known = compounds[(compounds["formula"] != "") & compounds["compound"].isin(matches["compound"])]
    known = known.drop_duplicates(["compound", "formula"]).sort_values("formula").drop_duplicates("compound")
    for compound, formula in zip(known["compound"], known["formula"], strict=True):
        terms[compound] = isotope_terms(formula)
    added = np.array([adduct_terms(adduct, fit.polarity) for adduct in fit.adducts])
    return isotope_heights(terms[matches["compound"]] + added[matches["adduct"]]).clip(1e-6)


def _shares(matches: pd.DataFrame, weights: Array) -> Array:
    """Each match's weight among its ion's: those of its own search, and the targets of the other adducts."""
    table = matches.assign(weight=weights, target=np.where(matches["kind"] == decoys.TARGET, weights, 0))
    own = table.groupby(["ion", "adduct", "kind", "search"])["weight"].transform("sum")
    of_ion, of_adduct = (table.groupby(keys)["target"].transform("sum") for keys in (["ion"], ["ion", "adduct"]))
    return (weights / (own + (of_ion - of_adduct))).to_numpy()


def _with_rates(matches: pd.DataFrame) -> pd.DataFrame:
    """The targets, the likeliest of an ion first, with their `fdr` and their adduct's `decoy_rate`."""
    table = matches[matches["kind"] == decoys.TARGET].assign(fdr=1.0, decoy_rate=1.0)
    for adduct, targets in table.groupby("adduct"):
        of_adduct = matches[matches["adduct"] == adduct]
        kinds = [of_adduct[of_adduct["kind"] == kind] for kind in (decoys.ELEMENT, decoys.SHIFTED)]
        chance = decoys.q_values(
            targets["score"].to_numpy(),
            targets["share"].to_numpy(),
            [(kind["score"].to_numpy(), (kind["share"] / kind["n_searches"]).to_numpy()) for kind in kinds],
        )
        table.loc[targets.index, "fdr"] = 1 - (1 - chance) * targets["share"]
        by_chance = max((1 / kind.drop_duplicates(["ion", "search"])["n_searches"]).sum() for kind in kinds)
        table.loc[targets.index, "decoy_rate"] = min(by_chance / targets["ion"].nunique(), 1)
    table = table.sort_values(["ion", "share", "adduct", "compound"], ascending=[True, False, True, True])
    # Rounded, so that the order of a sum cannot move an identity across a limit.
    return table.assign(fdr=table.groupby("ion")["fdr"].cummax().round(6), place=np.arange(len(table)))
