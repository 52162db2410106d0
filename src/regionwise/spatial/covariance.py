"""Covariance models with a nugget and geometric anisotropy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regionwise.core.arrays import Array

# Correlation at a distance in ranges. The last two never reach zero: their range is where they fall to 5%.
CORRELATIONS: dict[str, Callable[[Array], Array]] = {
    "spherical": lambda h: np.where(h < 1, 1 - h * (1.5 - 0.5 * h**2), 0.0),
    "exponential": lambda h: np.exp(-3 * h),
    "gaussian": lambda h: np.exp(-3 * h**2),
}


@dataclass(frozen=True)
class Covariance:
    range: float  # along the major axis
    sill: float = 1.0  # the whole variance, nugget included
    nugget: float = 0.0
    model: str = "spherical"
    angle: float = 0.0  # of the major axis, in degrees from x towards y
    ratio: float = 1.0  # the minor range over the major

    def isotropic(self, coordinates: Array) -> Array:
        """Rotate the major axis onto x, then stretch y, so that plain distances apply."""
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        return coordinates @ np.array([[cos, -sin], [sin, cos]]) / [1, self.ratio]

    def at(self, distance: Array) -> Array:
        structured = (self.sill - self.nugget) * CORRELATIONS[self.model](distance / self.range)
        return np.where(distance == 0, self.sill, structured)

    def semivariance(self, distance: Array) -> Array:
        return self.sill - self.at(distance)
