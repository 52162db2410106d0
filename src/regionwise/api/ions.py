"""The ions of a mass spectrometry image: spectra, isotopes and putative identities."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.annotate import isotopes as isotope_search
from regionwise.api.state import is_counts, record, region_codes, require_preprocessed
from regionwise.arrays import Array, group_sums
from regionwise.errors import InputError, examples

_LEAST_PPM = 10
_FITS = 1.5  # how many times higher or lower than expected an isotope may be
IDENTITY_COLUMNS = [
    *("feature", "putative_name", "formula", "adduct", "polarity", "ppm_error"),
    *("expected_isotope", "observed_isotope", "isotope_fit", "decoy_rate"),
]
_POLARITIES = {"positive": ("+", "pos", "positive"), "negative": ("-", "neg", "negative")}


def mean_spectra(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """`region, feature, mz, mean`: each region's mean normalised intensity, per million."""
    mz, (codes, names) = _masses(adata), region_codes(adata, groupby)
    means = group_sums(adata.layers["cpm"], codes, len(names)) / np.bincount(codes[codes >= 0])[:, None]
    table = pd.MultiIndex.from_product([names, adata.var_names], names=["region", "feature"]).to_frame(index=False)
    return table.assign(mz=np.tile(mz, len(names)), mean=means.ravel())


def group_isotopes(adata: AnnData) -> pd.DataFrame:
    """A row per ion: `feature, parent`, and `isotope`, which is 1 for the parent's M+1 and 0 for a parent itself.

    An isotope also has the group's `charge`, its `ratio` to the parent, and the `correlation` of their images.
    """
    mz = _masses(adata)
    table = isotope_search.group_isotopes(
        mz, sparse.csr_matrix(adata.layers.get("smoothed", adata.X)), _tolerance(adata)
    )
    table.insert(0, "feature", adata.var_names)
    methods = (
        "An ion was taken for an isotope of a lighter one if it lay a whole number of neutrons above it, at a likely "
        "height, and their images were correlated."
    )
    record(adata, "ions", {"methods": methods if np.isfinite(mz).any() else ""})
    return table.assign(parent=adata.var_names[table["parent"]])


def identify_ions(
    adata: AnnData,
    compounds: str | PathLike[str],
    *,
    polarity: str | None = None,
    ppm: float = 5,
    adducts: Sequence[str] | None = None,
    isotopes: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Putative identities, from a table of names with formulas or neutral monoisotopic masses.

    Returns a row for each match, the likeliest of an ion first. `isotope_fit` says whether the ion's M+1 has the height
    that the formula predicts. `decoy_rate` is the share of this adduct's matched ions that impossible adducts match
    too: near 1, the matches are chance. Isotopes, and ions of several charges, are not matched.

    Parameters
    ----------
    polarity
        "positive" or "negative". By default the file's own; if it gives none, both are tried.
    adducts
        Such as ["+H", "+K"]. By default, all in `regionwise.annotate.identities.ADDUCTS` of that polarity.
    isotopes
        The table of `group_isotopes`, if you have it already.
    """
    from regionwise.annotate.identities import ADDUCTS, match_masses
    from regionwise.io.compounds import read_compounds

    isotopes = group_isotopes(adata) if isotopes is None else isotopes
    modes = _modes(polarity or adata.uns["regionwise"].get("read", {}).get("polarity"))
    known = {adduct: mode for mode, listed in ADDUCTS.items() for adduct in listed}
    if unknown := set(adducts or ()) - set(known):
        raise InputError(f"unknown adducts {examples(sorted(unknown))}; choose from {', '.join(known)}")
    chosen = {adduct: known[adduct] for adduct in adducts or known if known[adduct] in modes}
    if not chosen:
        raise InputError(f"none of the adducts {examples(adducts or ())} is {modes[0]}")
    is_plain = (isotopes["isotope"] == 0) & (isotopes["charge"].fillna(1) == 1)
    mz, listed = (
        pd.Series(_masses(adata), adata.var_names)[is_plain.to_numpy()].dropna(),
        read_compounds(Path(compounds)),
    )
    table = match_masses(mz, listed, chosen, ppm)
    table["observed_isotope"] = table["feature"].map(isotopes[isotopes["isotope"] == 1].set_index("parent")["ratio"])
    misfit = np.abs(np.log(table["observed_isotope"].astype(float) / table["expected_isotope"].astype(float)))
    table["isotope_fit"] = np.select([misfit <= np.log(_FITS), misfit.notna()], ["fits", "differs"], "not seen")
    methods = (
        f"Ions were matched within {ppm:g} ppm to the {len(listed):,} compounds of {Path(compounds).name}, as "
        f"{', '.join(chosen)}. The identities are putative; chance matches were estimated with decoy adducts "
        "(Palmer et al. 2017, Nat Methods 14, 57)."
    )
    facts = {
        "polarity": " and ".join(modes),
        "unread": listed.attrs["unread"][:5],
        "n_unread": len(listed.attrs["unread"]),
    }
    record(adata, "identities", facts | {"methods": methods})
    doubt = table["ppm_error"].abs() / ppm + table["decoy_rate"] + (table["isotope_fit"] == "differs")
    order = [doubt, table["feature"].map(mz)]
    return table.iloc[np.lexsort(np.array(order, float))][IDENTITY_COLUMNS].reset_index(drop=True)


def _masses(adata: AnnData) -> Array:
    """NaN for a feature whose name is no number."""
    require_preprocessed(adata)
    if is_counts(adata):
        raise InputError("these data are counts, not spectra; read them with modality='msi' if that is wrong")
    return pd.to_numeric(adata.var_names, errors="coerce").to_numpy(np.float64)


def _tolerance(adata: AnnData) -> Array:
    """In Da: how far the gap between two channels may be off, by the instrument or by their rounded names."""
    mz, facts = _masses(adata), adata.uns["regionwise"].get("read", {})
    decimals = max((len(name.partition(".")[2].rstrip("0")) for name in adata.var_names), default=0)
    least = max(facts.get("bin_width", 0), 10.0**-decimals)
    return np.maximum(mz * 1e-6 * max(_LEAST_PPM, facts.get("ppm", 0)), least)


def _modes(polarity: str | None) -> list[str]:
    if not polarity:
        return list(_POLARITIES)
    if found := [mode for mode, words in _POLARITIES.items() if polarity.casefold() in words]:
        return found
    raise InputError(f"the polarity is {polarity!r}, but must be positive or negative")
