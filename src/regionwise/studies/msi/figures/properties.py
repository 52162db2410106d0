"""Prasad 2022, Figure 3: distributions and variograms of real ions and of simulated variables."""

import anndata
from matplotlib.figure import Figure

from regionwise.core.keys import Key
from regionwise.core.palette import BLUE
from regionwise.io.tsv import read_tsv
from regionwise.modalities import SPECTRA
from regionwise.plot.maps import category_map, places, value_map
from regionwise.plot.style import new_figure, parts, row_of, say, titled
from regionwise.plot.variograms import regional_curves

_IONS = 4


def draw(shown: str, variograms: str, strips: str, strip_variograms: str) -> Figure:
    figure = new_figure(12.5, 15)
    overview, images, densities, *simulated = parts(figure, 6, height_ratios=[1.2, 1, 0.8, 1, 1, 1])

    ions, curves = anndata.read_h5ad(shown), read_tsv(variograms)
    xy, percent = ions.obsm[Key.spatial], SPECTRA.displayed(ions.X)
    regions, example, curve = row_of(overview, 3)
    category_map(regions, xy, ions.obs["region"])
    titled(regions, "A", "Real image: regions")
    value_map(example, xy, percent[:, 0], "% of ion current")
    example.set_title(f"m/z {ions.var_names[0]}")
    if len(curves):
        regional_curves(curve, curves[curves["feature"] == ions.var_names[0]])
        curve.set_title("Its variogram in each region")
    else:
        say(curve, "No region has enough pixels for a variogram.")
    n = min(_IONS, ions.n_vars)
    for image, density, ion, values in zip(
        row_of(images, n), row_of(densities, n), ions.var_names, percent.T, strict=False
    ):
        value_map(image, xy, values, "% of ion current")
        image.set_title(f"m/z {ion}")
        density.hist(values, 60, density=True, color=BLUE)
        density.set(xlabel="% of ion current", ylabel="density")

    fitted = read_tsv(strip_variograms)
    for i, (name, table) in enumerate(read_tsv(strips).groupby("feature", sort=False)):
        image, density, curve = row_of(simulated[i], 3)
        value_map(image, places(table), table["value"].to_numpy(), "value")
        titled(image, "" if i else "B", f"Simulated: {str(name).replace('_', '-')}")
        density.hist(table["value"], 60, density=True, color=BLUE)
        density.set(xlabel="value", ylabel="density")
        regional_curves(curve, fitted[fitted["feature"] == name], "cluster")
    return figure
