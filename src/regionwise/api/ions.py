"""The ions of a mass spectrometry image: spectra, isotopes and putative identities."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.annotate import isotopes as isotope_search
from regionwise.api.peak_list import accuracy_of, all_peaks, gap_tolerance, masses_of, step_of, tissue_pixels
from regionwise.api.state import is_background, record, region_codes
from regionwise.arrays import group_sums
from regionwise.errors import InputError, examples

if TYPE_CHECKING:
    from regionwise.annotate.identities import Identities

PASSING_FDR = 0.2
IDENTITY_COLUMNS = [
    *("feature", "putative_name", "formula", "adduct", "polarity", "fdr", "best", "ppm_error"),
    *("expected_isotope", "observed_isotope", "isotope_fit", "decoy_rate", "other_adducts", "isomers"),
]
_POLARITIES = {"positive": ("+", "pos", "positive"), "negative": ("-", "neg", "negative")}


def mean_spectra(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """`region, feature, mz, mean`: each region's mean normalised intensity, per million.

    Pixels that are flagged in `obs["background"]` count only in a region that is mostly made of them.
    """
    mz, (codes, names) = masses_of(adata), region_codes(adata, groupby)
    is_flagged = is_background(adata)
    in_tissue = pd.Series(is_flagged).groupby(codes).transform("mean").to_numpy() <= 0.5
    codes = np.where(is_flagged & in_tissue, -1, codes)
    means = group_sums(adata.layers["cpm"], codes, len(names)) / np.bincount(codes[codes >= 0])[:, None]
    table = pd.MultiIndex.from_product([names, adata.var_names], names=["region", "feature"]).to_frame(index=False)
    return table.assign(mz=np.tile(mz, len(names)), mean=means.ravel())


def group_isotopes(adata: AnnData) -> pd.DataFrame:
    """A row per ion: `feature, parent`, and `isotope`, which is 1 for the parent's M+1 and 0 for a parent itself.

    An isotope also has the group's `charge`, its `ratio` to the parent, and the `correlation` of their images.
    """
    mz, images = masses_of(adata), sparse.csr_matrix(adata.layers.get("smoothed", adata.layers["cpm"]))
    table = isotope_search.group_isotopes(mz, images[tissue_pixels(adata)], gap_tolerance(adata, mz))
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

    Returns a row for each match. An ion's first row is its `best`, and names the compound's `other_adducts` and its
    `isomers`. The surest compounds lead, each with its adducts together. `fdr` is the false discovery rate of the
    formula and adduct; it is NaN where the peak list cannot support one. `isotope_fit` says whether the ion's M+1 has
    the height that the formula predicts. `decoy_rate` is the number of ions that decoys match, over the number that
    this adduct does. Isotopes, and ions of several charges, are not matched.

    Parameters
    ----------
    polarity
        "positive" or "negative". By default that of the file or of `adducts`, or else the one that the masses clearly
        fit. If there is none, an `InputError` asks for it.
    adducts
        Such as ["+H", "+K"]. By default, all in `regionwise.annotate.identities.ADDUCTS` of that polarity. A compound
        that is charged by itself is always looked for, as "M+" or "M-".
    isotopes
        The table of `group_isotopes`, if you have it already.

    Writes
    ------
    `uns["regionwise"]["identities"]`: the `polarity`, and as `caveat` why `fdr` is missing or is weak, if it is.
    """
    from regionwise.annotate.identities import grouped, identify
    from regionwise.io.compounds import read_compounds

    isotopes = group_isotopes(adata) if isotopes is None else isotopes
    if not ppm > 0:
        raise InputError(f"ppm is {ppm}, but must be above 0")
    tried = _adducts(polarity or adata.uns["regionwise"].get("read", {}).get("polarity"), adducts)
    listed, (peaks, names) = read_compounds(Path(compounds)), all_peaks(adata)
    is_plain = (isotopes["isotope"] == 0) & (isotopes["charge"].fillna(1) == 1)
    ions = np.flatnonzero(names.isin(isotopes.loc[is_plain, "feature"]) & names.isin(adata.var_names))
    found = identify(peaks, ions, listed, tried, ppm)
    table = found.table.assign(feature=names[found.table["peak"]], polarity=found.polarity)
    if lack := _why_no_fdr(found, adata, ppm):
        table["fdr"] = np.nan
        caveat = f"This peak list cannot support a false discovery rate, since {lack}."
    elif not found.has_isotopes:
        caveat = (
            "This peak list has few or no isotopes, so it cannot support a false discovery rate that tests them. "
            "The rates here rest mainly on the masses and the ions' images."
        )
    else:
        caveat = ""
    methods = [
        f"Ions were matched within {ppm:g} ppm to the {listed['name'].nunique():,} compounds of "
        f"{Path(compounds).name}, as {', '.join(tried[found.polarity])}.",
        f"The polarity was not stated, and the masses showed it to be {found.polarity}." if len(tried) > 1 else "",
        ""
        if lack
        else "Each putative identity was scored by its mass error, isotopes and images. Its false discovery rate was "
        "estimated with decoy adducts (Palmer et al. 2017, Nat Methods 14, 57) and shifted masses, and allows for the "
        "ion's other matches.",
        caveat,
    ]
    facts = {
        "polarity": found.polarity,
        "is_polarity_inferred": len(tried) > 1,
        "caveat": caveat,
        "unread": listed.attrs["unread"][:5],
        "n_unread": len(listed.attrs["unread"]),
        "methods": " ".join(filter(None, methods)),
    }
    record(adata, "identities", facts)
    return grouped(table)[IDENTITY_COLUMNS].reset_index(drop=True)


def identity_labels(identities: pd.DataFrame, isotopes: pd.DataFrame) -> pd.DataFrame:
    """`identity` and `identity_fdr`, by feature, for the ions whose best identity passes and for their isotopes."""
    from regionwise.annotate.identities import notation

    best = identities[identities["best"].astype(bool) & (identities["fdr"] <= PASSING_FDR)]
    ions = isotopes[["feature", "parent", "isotope"]].merge(best.rename(columns={"feature": "parent"}), on="parent")
    labels = [
        f"{ion.putative_name} {notation(ion.adduct, ion.polarity)}" + (f", M+{ion.isotope}" if ion.isotope else "")
        for ion in ions.itertuples()
    ]
    return pd.DataFrame({"identity": labels, "identity_fdr": ions["fdr"].to_numpy(float)}, ions["feature"].to_numpy())


def _why_no_fdr(found: "Identities", adata: AnnData, ppm: float) -> str:
    mz, step = masses_of(adata), step_of(adata)
    if np.isnan(mz).all():
        return "its features are not named by their m/z"
    if (error := 1e6 * step / 2 / np.nanmedian(mz)) > ppm:
        return (
            f"its m/z values are rounded or binned to {step:.2g}, which moves them by up to {error:,.0f} ppm, while a "
            f"match must lie within {ppm:g}"
        )
    # The mean of many spectra may be more exact than each, so this is only a reason where it shows.
    if (accuracy := accuracy_of(adata)) > 2 * ppm and not (found.table["fdr"] <= PASSING_FDR).any():
        return f"its spectra give m/z only to about {accuracy:,.0f} ppm, while a match must lie within {ppm:g}"
    if abs(found.offset) > ppm:
        return (
            f"it seems miscalibrated: its ions fit the compounds best if they are taken to be {abs(found.offset):.0f} "
            f"ppm too {'high' if found.offset > 0 else 'low'}"
        )
    if (matched := found.table["peak"].nunique()) < 1 / PASSING_FDR:
        return f"too few of its ions match a compound ({matched}, where it takes {1 / PASSING_FDR:.0f})"
    return ""


def _adducts(polarity: str | None, asked: Sequence[str] | None) -> dict[str, list[str]]:
    """Those to try, for each polarity that is still possible."""
    from regionwise.annotate.identities import ADDUCTS

    modes = [mode for mode, words in _POLARITIES.items() if not polarity or polarity.casefold() in words]
    if not modes:
        raise InputError(f"the polarity is {polarity!r}, but must be positive or negative")
    known = [adduct for listed in ADDUCTS.values() for adduct in listed]
    if unknown := set(asked or ()) - set(known):
        raise InputError(f"unknown adducts {examples(sorted(unknown))}; choose from {', '.join(known)}")
    tried = {mode: [adduct for adduct in ADDUCTS[mode] if adduct in (asked or known)] for mode in modes}
    if not any(tried.values()):
        raise InputError(f"none of the adducts {examples(asked or ())} is {modes[0]}")
    return {mode: adducts for mode, adducts in tried.items() if adducts}
