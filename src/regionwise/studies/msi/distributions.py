"""The independent draws that the MSI simulator starts from."""

from functools import cache

import numpy as np
from scipy.optimize import least_squares

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError


@cache
def fleishman_coefficients(skewness: float, kurtosis: float) -> tuple[float, float, float]:
    """b, c and d such that -c + bZ + cZ^2 + dZ^3 has unit variance, this skewness and this excess kurtosis."""

    def errors(p: Array) -> list[float]:
        b, c, d = p
        return [
            b**2 + 6 * b * d + 2 * c**2 + 15 * d**2 - 1,
            2 * c * (b**2 + 24 * b * d + 105 * d**2 + 2) - skewness,
            24 * (b * d + c**2 * (1 + b**2 + 28 * b * d) + d**2 * (12 + 48 * b * d + 141 * c**2 + 225 * d**2))
            - kurtosis,
        ]

    fit = least_squares(errors, (1.0, 0.0, 0.0), xtol=1e-14, ftol=1e-14, gtol=1e-14)
    if fit.cost > 1e-12:
        raise InputError(f"Fleishman's method cannot give a skewness of {skewness} with a kurtosis of {kurtosis}")
    return tuple(fit.x)


def draw(
    name: str, shape: tuple[int, int], rng: np.random.Generator, skewness: float = 2, kurtosis: float = 7
) -> Array:
    if name == "mixed":
        fifth = shape[1] // 5
        widths = {"normal": shape[1] - 2 * fifth, "bimodal": fifth, "non_normal": fifth}
        return np.hstack([draw(part, (shape[0], n), rng, skewness, kurtosis) for part, n in widths.items()])
    z = rng.standard_normal(shape)
    if name == "non_normal":
        b, c, d = fleishman_coefficients(skewness, kurtosis)
        return -c + z * (b + z * (c + z * d))
    return {"normal": lambda: z, "bimodal": lambda: np.where(rng.random(shape) < 0.2, z, 1 + 0.2 * z)}[name]()
