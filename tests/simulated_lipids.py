"""A simulated image of known lipids with their isotopes, among unknown ions and noise."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd
from anndata import AnnData
from molmass import Formula

from regionwise.simulate.fields import gaussian_field
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.covariance import Covariance

# With n carbons and d double bonds in its chains, a lipid has n + C carbons and 2n - 2d + H hydrogens.
_CLASSES = {  # C, H, the other atoms, and the range of n
    "PC": (8, 16, "NO8P", range(26, 49)),
    "PE": (5, 10, "NO8P", range(26, 49)),
    "PC-O": (8, 18, "NO7P", range(26, 49)),
    "LPC": (8, 18, "NO7P", range(12, 25)),
    "PS": (6, 10, "NO10P", range(26, 49)),
    "PA": (3, 5, "O8P", range(26, 49)),
    "PG": (6, 11, "O10P", range(26, 49)),
    "PI": (9, 15, "O13P", range(26, 49)),
    "SM": (5, 13, "N2O6P", range(28, 49)),
    "Cer": (0, 1, "NO3", range(28, 49)),
    "HexCer": (6, 11, "NO8", range(28, 49)),
    "DG": (3, 4, "O5", range(26, 49)),
    "TG": (3, 2, "O6", range(40, 67)),
}
_FIELDS = 30
_THRESHOLD = 20  # under which the instrument records nothing


def lipid_table() -> pd.DataFrame:
    """`name, formula` of some 3,000 lipids, which are as crowded with isomers and near misses as a database's."""
    rows = [
        (f"{name}({n}:{d})", f"C{n + carbons}H{2 * n - 2 * d + hydrogens}{rest}")
        for name, (carbons, hydrogens, rest, lengths) in _CLASSES.items()
        for n, d in product(lengths, range(11))
    ]
    return pd.DataFrame(rows, columns=["name", "formula"])


def simulate_lipids(
    formulas: list[str],
    adducts: Mapping[str, float],
    *,
    n_unknown: int = 200,
    n_noise: int = 200,
    ppm: float = 1.0,
    n_isotopes: int = 2,
    side: int = 24,
    seed: int = 0,
) -> AnnData:
    """An image whose `var` has the true `formula` and `adduct` of each compound's main peak.

    `adducts` gives the chance that a compound shows each, such as {"+H": 1, "+Na": 0.3}. Unknown ions have isotopes and
    pictures, and lie in the same bands of mass as the compounds. `ppm` is the standard deviation of the mass errors.
    """
    rng = np.random.default_rng(seed)
    fields = gaussian_field(side, side, Covariance(range=10), rng, _FIELDS)
    known = [(formula, adduct, own) for own, formula in enumerate(formulas) for adduct in adducts]
    known = [ion for ion in known if rng.random() < adducts[ion[1]]]
    unknown = [(str(rng.choice(formulas)), next(iter(adducts)), len(formulas) + own) for own in range(n_unknown)]
    n_pictures = len(formulas) + n_unknown
    pictures = np.exp(fields @ rng.normal(0, 0.7 * _FIELDS**-0.5, (_FIELDS, n_pictures)))
    pictures *= rng.lognormal(5.5, 1, n_pictures)

    peaks, images = [], []
    for formula, adduct, own in known + unknown:
        is_known = own < len(formulas)
        moved = 0 if is_known else rng.integers(-20, 21) * 1.0007 + rng.uniform(-0.06, 0.06)
        image = pictures[:, own] * rng.lognormal(0, 0.4)
        for step, (mz, height) in enumerate(_isotopes(formula, adduct)[: n_isotopes + 1]):
            peaks.append((mz + moved, *((formula, adduct) if is_known and not step else ("", ""))))
            images.append(image * height * rng.lognormal(0, 0.1))
    masses = [peak[0] for peak in peaks]
    peaks += [(mz, "", "") for mz in rng.uniform(min(masses), max(masses), n_noise)]
    images += [np.full(side**2, _THRESHOLD)] * n_noise

    values = np.column_stack(images) * rng.lognormal(0, 0.25, (side**2, len(images)))
    values *= rng.lognormal(0, 0.2, (side**2, 1))
    var = pd.DataFrame(peaks, columns=["mz", "formula", "adduct"])
    var.index = [f"{mz:.5f}" for mz in var.pop("mz") * rng.normal(1, ppm * 1e-6, len(var))]
    distinct = ~var.index.duplicated()
    values = np.where(values > _THRESHOLD, values, 0)[:, distinct].astype(np.float32)
    uns = {"regionwise": {"modality": "msi"}}
    return AnnData(values, var=var[distinct], obsm={"spatial": square_lattice(side, side)}, uns=uns)


def _isotopes(formula: str, adduct: str) -> list[tuple[float, float]]:
    """The m/z and relative height of an ion's first peaks, for an adduct such as `+Na`, `+Cl` or `-H`."""
    atoms = Formula(formula) + Formula(adduct[1:]) if adduct[0] == "+" else Formula(formula) - Formula(adduct[1:])
    peaks = list(Formula(f"[{atoms.formula}]{'-' if adduct in ('-H', '+Cl') else '+'}").spectrum().values())
    return [(peak.mz, peak.fraction / peaks[0].fraction) for peak in peaks[:3]]
