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
from regionwise.core.arrays import group_sums
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.core.metadata import record, recorded
from regionwise.stored.peak_list import accuracy_of, all_peaks, gap_tolerance, masses_of, step_of, tissue_pixels
from regionwise.stored.regions import Regions
from regionwise.stored.sample import is_background

if TYPE_CHECKING:
    from regionwise.annotate.identities import Identities

PASSING_FDR = 0.2
IDENTITY_COLUMNS = [
    *("feature", "putative_name", "formula", "adduct", "polarity", "fdr", "best", "ppm_error"),
    *("expected_isotope", "observed_isotope", "isotope_fit", "decoy_rate", "other_adducts", "isomers"),
]
_POLARITIES = {"positive": ("+", "pos", "positive"), "negative": ("-", "neg", "negative")}


def mean_spectra(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Average the normalised spectra of each region.

    Pixels that are flagged in `obs["background"]` count only in a region that is mostly made of them.

    Parameters
    ----------
    adata
        An image with regions.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    `region, feature, mz, mean`, with the mean per million.

    Examples
    --------
    >>> spectra = rw.mean_spectra(image).pivot(index="mz", columns="region", values="mean")
    """
    mz, regions, is_flagged = masses_of(adata), Regions.of(adata, groupby), is_background(adata)
    codes, names = regions.codes, regions.names
    in_tissue = pd.Series(is_flagged).groupby(codes).transform("mean").to_numpy() <= 0.5
    codes = np.where(is_flagged & in_tissue, -1, codes)
    means = group_sums(adata.layers[Key.cpm], codes, len(names)) / np.bincount(codes[codes >= 0])[:, None]
    table = pd.MultiIndex.from_product([names, adata.var_names], names=["region", "feature"]).to_frame(index=False)
    return table.assign(mz=np.tile(mz, len(names)), mean=means.ravel())


def group_isotopes(adata: AnnData) -> pd.DataFrame:
    """Find the ions that are isotopes of a lighter one.

    Parameters
    ----------
    adata
        A preprocessed image.

    Returns
    -------
    A row per ion: `feature, parent`, and `isotope`, which is 1 for the parent's M+1 and 0 for a parent itself. An
    isotope also has the group's `charge`, its `ratio` to the parent, and the `correlation` of their images.

    Writes
    ------
    `uns["regionwise"]["ions"]`: whether the features are named by their masses.

    Examples
    --------
    >>> monoisotopic = rw.group_isotopes(image).query("isotope == 0")
    """
    mz, images = masses_of(adata), sparse.csr_matrix(adata.layers.get(Key.smoothed, adata.layers[Key.cpm]))
    table = isotope_search.group_isotopes(mz, images[tissue_pixels(adata)], gap_tolerance(adata, mz))
    table.insert(0, "feature", adata.var_names)
    record(adata, ions={"has_masses": np.isfinite(mz).any()})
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
    """Match the ions to compounds, and give each match a false discovery rate.

    Isotopes, and ions of several charges, are not matched.

    Parameters
    ----------
    adata
        A preprocessed image.
    compounds
        A table with a `name`, and a `formula` or a neutral monoisotopic `mass`.
    polarity
        "positive" or "negative". By default that of the file or of `adducts`, or else the one that the masses clearly
        fit. If there is none, an `InputError` asks for it.
    ppm
        The widest error of a match, in parts per million.
    adducts
        Such as ["+H", "+K"]. By default, all in `regionwise.annotate.identities.ADDUCTS` of that polarity. A compound
        that is charged by itself is always looked for, as "M+" or "M-".
    isotopes
        The table of `group_isotopes`, if you have it already.

    Returns
    -------
    A row for each match, with `feature, putative_name, formula, adduct, polarity, ppm_error`. An ion's first row is its
    `best`, and names the compound's `other_adducts` and its `isomers`. The surest compounds lead, each with its adducts
    together. `fdr` is the false discovery rate of the formula and adduct; it is NaN where the peak list cannot support
    one. `isotope_fit` says whether the ion's M+1 has the height that the formula predicts, from `expected_isotope` and
    `observed_isotope`. `decoy_rate` is the number of ions that decoys match, over the number that this adduct does.

    Writes
    ------
    `uns["regionwise"]["identities"]`: the `polarity`, and as `caveat` why `fdr` is missing or is weak, if it is.

    Examples
    --------
    >>> likely = rw.identify_ions(image, "compounds.tsv", polarity="positive").query("best and fdr <= 0.2")
    """
    from regionwise.annotate.identities import grouped, identify
    from regionwise.io.compounds import read_compounds

    isotopes = group_isotopes(adata) if isotopes is None else isotopes
    if not ppm > 0:
        raise InputError(f"ppm is {ppm}, but must be above 0")
    tried = _adducts(polarity or recorded(adata, "read").get("polarity"), adducts)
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
    parameters = {
        "ppm": ppm,
        "file": Path(compounds).name,
        "n_compounds": listed["name"].nunique(),
        "adducts": tried[found.polarity],
        "has_fdr": not lack,
        "polarity": found.polarity,
        "is_polarity_inferred": len(tried) > 1,
        "caveat": caveat,
        "unread": listed.attrs["unread"][:5],
        "n_unread": len(listed.attrs["unread"]),
    }
    record(adata, identities=parameters)
    return grouped(table)[IDENTITY_COLUMNS].reset_index(drop=True)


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
