"""Simulated examples for Prasad 2022's Figures 1 and 3, and for the densities before and after the spatial step."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from regionwise.simulate.fields import gaussian_field
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.covariance import Covariance
from regionwise.spatial.variogram import experimental_variogram, fit_variogram, regional_variograms
from regionwise.studies.msi.scenarios import DISTRIBUTIONS, Scenario
from regionwise.studies.msi.strips import Design, simulate_strips

_SIDE = 100
_SHOWN_VARIABLE = 50


def field_examples(seed: int) -> dict[str, pd.DataFrame]:
    """One field with a nugget and its fitted variogram; and the same draws without and with anisotropy."""
    pixels, model = square_lattice(_SIDE, _SIDE), Covariance(range=12)
    noisy = gaussian_field(_SIDE, _SIDE, replace(model, nugget=0.2), np.random.default_rng(seed))
    variogram = experimental_variogram(pixels, noisy, np.arange(0.5, 22))
    fit, fields = fit_variogram(variogram), []
    for panel, covariance in {"isotropic": model, "anisotropic": replace(model, angle=45, ratio=0.5)}.items():
        value = gaussian_field(_SIDE, _SIDE, covariance, np.random.default_rng(seed))[:, 0]
        fields.append(
            pd.DataFrame(pixels, columns=["x", "y"]).assign(
                panel=panel, value=value, range=12, angle=covariance.angle, ratio=covariance.ratio
            )
        )
    return {
        "variogram": variogram.assign(nugget=fit.nugget, sill=fit.sill, range=fit.range),
        "fields": pd.concat(fields),
    }


def strip_examples(design: Design, seed: int) -> dict[str, pd.DataFrame]:
    """For each distribution, one variable of spatial type 3 with its variograms, and the realised moments of all."""
    images, variograms, moments = [], [], []
    for name in DISTRIBUTIONS:
        image = simulate_strips(Scenario(2, 3, name, "VarMod_0"), 0, seed, design)
        value = pd.DataFrame({name: image.values[:, _SHOWN_VARIABLE]})
        members = {str(cluster + 1): np.flatnonzero(image.labels == cluster) for cluster in (0, 1)}
        if name != "mixed":
            table = pd.DataFrame(image.coordinates, columns=["x", "y"]).assign(feature=name, region=image.labels + 1)
            images.append(table.assign(draw=image.draws[:, _SHOWN_VARIABLE], value=value[name]))
            variograms.append(regional_variograms(image.coordinates, value, members))
        for stage, values in {"drawn": image.draws, "mixed": image.values}.items():
            for cluster, pixels in members.items():
                summary = stats.describe(values[pixels].astype(np.float64))
                moments.append((name, stage, cluster, *(np.mean(moment) for moment in summary[2:])))
    columns = ["distribution", "stage", "region", "mean", "variance", "skewness", "kurtosis"]
    return {
        "strips": pd.concat(images),
        "strip_variograms": pd.concat(variograms),
        "moments": pd.DataFrame(moments, columns=columns),
    }
