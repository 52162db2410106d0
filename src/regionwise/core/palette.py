"""Colour-blind-safe colours, shared by the figures, the report and the exports."""

import colorsys
from collections.abc import Iterable, Sequence

from regionwise.core.names import FILTERED, ISOLATED, NO_LABEL, UNASSIGNED

# Okabe and Ito's colours, then Paul Tol's muted and light schemes.
PALETTE = (
    *(
        "#0072B2",
        "#E69F00",
        "#009E73",
        "#CC79A7",
        "#56B4E9",
        "#D55E00",
        "#F0E442",
        "#332288",
        "#882255",
        "#999933",
    ),
    *(
        "#44AA99",
        "#000000",
        "#FFAABB",
        "#117733",
        "#AA4499",
        "#DDCC77",
        "#99DDFF",
        "#661100",
        "#BBCC33",
        "#EE8866",
    ),
)
BLUE, ORANGE, RED = PALETTE[0], PALETTE[1], PALETTE[5]
GREY = "#999999"
_UNASSIGNED = {ISOLATED: "#BBBBBB", UNASSIGNED: "#BBBBBB", FILTERED: "#EBEBEB", NO_LABEL: "#EBEBEB"}


def colours(names: Iterable[str]) -> dict[str, str]:
    return {name: _UNASSIGNED.get(name) or PALETTE[i % len(PALETTE)] for i, name in enumerate(names)}


def tree_colours(nodes: Sequence[tuple[str, str]]) -> dict[str, str]:
    """`nodes` are names and parents, each after its parent. A region's parts are shades of its colour."""
    found = colours(name for name, parent in nodes if not parent)
    for name, parent in nodes:
        if parent:
            siblings = [other for other, own in nodes if own == parent]
            place = siblings.index(name) / max(len(siblings) - 1, 1) - 0.5
            is_deep = dict(nodes)[parent] != ""
            hue, light, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(found[parent][1:])))
            hue += (0.07 if is_deep else 0.06 * (-1) ** siblings.index(name)) * place
            light = min(max(light if is_deep else 0.53, 0.3), 0.75) + (0.24 if is_deep else 0.55) * place
            found[name] = "#" + bytes(round(255 * v) for v in colorsys.hls_to_rgb(hue % 1, light, saturation)).hex()
    return found | _UNASSIGNED
