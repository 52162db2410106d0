"""The two parts of t-SNE's gradient, for float32 points x 3. A plane is embedded with a third coordinate of zero.

As in Barnes and Hut's method, a far group of points acts from its centre. The groups have one size and no hierarchy,
so that the inner loop runs over plain arrays.
"""

import numba
import numpy as np

from regionwise.core.arrays import Array

_GROUP = 32
_FAR = 4  # radii


def compact_order(places: Array) -> Array:
    """An order of the points in which each run of 32 lies close together."""
    order, waiting = np.arange(len(places)), [(0, len(places))]
    while waiting:
        start, end = waiting.pop()
        if end - start > _GROUP:
            own, half = order[start:end], -(-(end - start) // (2 * _GROUP)) * _GROUP
            axes = places[own].T.copy()
            own[:] = own[np.argpartition(axes[np.ptp(axes, axis=1).argmax()], half)]
            waiting += [(start, start + half), (start + half, end)]
    return order


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def attraction(places: Array, starts: Array, neighbours: Array, wanted: Array) -> Array:
    force = np.empty_like(places)
    for i in range(len(places)):
        fx = fy = fz = np.float32(0)
        for at in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            j = np.uint32(neighbours[at])
            dx, dy, dz = places[i, 0] - places[j, 0], places[i, 1] - places[j, 1], places[i, 2] - places[j, 2]
            pull = wanted[at] / (np.float32(1) + dx * dx + dy * dy + dz * dz)
            fx, fy, fz = fx + pull * dx, fy + pull * dy, fz + pull * dz
        force[i, 0], force[i, 1], force[i, 2] = fx, fy, fz
    return force


def repulsion(places: Array, order: Array) -> Array:
    points, starts = places[order], np.arange(0, len(places), _GROUP)
    sizes = np.diff(starts, append=len(places))
    centres = np.add.reduceat(points, starts) / sizes[:, None].astype(np.float32)
    offsets = points - centres.repeat(sizes, axis=0)
    radii = np.sqrt(np.maximum.reduceat(np.einsum("ij,ij->i", offsets, offsets), starts))
    return _repulsion(points, order, centres, radii)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _repulsion(points: Array, order: Array, centres: Array, radii: Array) -> Array:
    n, total, force = len(points), 0.0, np.empty_like(points)
    xs, ys, zs = np.empty(n, np.float32), np.empty(n, np.float32), np.empty(n, np.float32)
    masses = np.empty(n, np.float32)
    for own in range(len(centres)):
        m = 0
        for other in range(len(centres)):
            start, end, gap = other * _GROUP, min((other + 1) * _GROUP, n), np.float32(0)
            for axis in range(3):
                gap += (centres[own, axis] - centres[other, axis]) ** 2
            if gap > (radii[own] + _FAR * radii[other]) ** 2:
                xs[m], ys[m], zs[m], masses[m] = centres[other, 0], centres[other, 1], centres[other, 2], end - start
                m += 1
            else:
                for j in range(start, end):
                    xs[m], ys[m], zs[m], masses[m] = points[j, 0], points[j, 1], points[j, 2], 1
                    m += 1
        for i in range(own * _GROUP, min((own + 1) * _GROUP, n)):
            x, y, z = points[i, 0], points[i, 1], points[i, 2]
            fx = fy = fz = closeness = np.float32(0)
            for j in range(m):
                dx, dy, dz = x - xs[j], y - ys[j], z - zs[j]
                kernel = np.float32(1) / (np.float32(1) + dx * dx + dy * dy + dz * dz)
                push = masses[j] * kernel * kernel
                closeness += masses[j] * kernel
                fx, fy, fz = fx + push * dx, fy + push * dy, fz + push * dz
            force[order[i], 0], force[order[i], 1], force[order[i], 2] = fx, fy, fz
            total += float(closeness) - 1  # less the point itself
    return force / np.float32(max(total, 1e-30))
