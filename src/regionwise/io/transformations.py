"""The coordinate transformations that a SpatialData store keeps with each element, in OME-NGFF's notation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from regionwise.core.arrays import Array

_Axes = dict[str, Array]  # each axis, as its multiples of the element's x, y and 1


def plane_transform(transformation: Mapping[str, Any], axes: Sequence[str]) -> Array:
    """The 2 x 3 matrix that takes an element's x, y and 1 to the x and y of the transformation's output."""
    start = {"x": np.array([1.0, 0, 0]), "y": np.array([0, 1.0, 0])}
    end = _applied(transformation, {name: start.get(name, np.zeros(3)) for name in axes})
    return np.array([end["x"], end["y"]])


def transformed(xy: Array, matrix: Array) -> Array:
    return xy @ matrix[:, :2].T + matrix[:, 2]


def _applied(step: Mapping[str, Any], axes: _Axes) -> _Axes:
    kind, one = step["type"], np.array([0, 0, 1.0])
    if kind == "sequence":
        for part in step["transformations"]:
            axes = _applied(part, axes)
        return axes
    inputs = _names(step.get("input")) or list(axes)
    outputs, values = _names(step.get("output")) or inputs, np.array([axes.get(name, 0 * one) for name in inputs])
    match kind:
        case "identity":
            return axes
        case "scale":
            return dict(zip(inputs, values * np.array(step["scale"])[:, None], strict=True))
        case "translation":
            return dict(zip(inputs, values + np.outer(step["translation"], one), strict=True))
        case "affine":
            return dict(zip(outputs, np.array(step["affine"])[: len(outputs)] @ np.vstack([values, one]), strict=True))
        case "rotation":
            return dict(zip(outputs, np.reshape(step["rotation"], (len(outputs), -1)) @ values, strict=True))
        case "mapAxis":
            return axes | {name: axes[source] for name, source in step["mapAxis"].items()}
    raise ValueError(f"its type {kind!r} is not one that regionwise applies")


def _names(system: Any) -> list[str]:
    return [axis["name"] for axis in system.get("axes", ())] if isinstance(system, Mapping) else []
