"""Colour-blind-safe colours, shared by the figures, the report and the exports."""

from collections.abc import Iterable

from regionwise.names import FILTERED, ISOLATED, NO_LABEL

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
_UNASSIGNED = {ISOLATED: "#BBBBBB", FILTERED: "#EBEBEB", NO_LABEL: "#EBEBEB"}


def colours(names: Iterable[str]) -> dict[str, str]:
    return {name: _UNASSIGNED.get(name) or PALETTE[i % len(PALETTE)] for i, name in enumerate(names)}
