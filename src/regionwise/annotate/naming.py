"""A suggested name for each region, with the evidence for it."""

import re
from collections import Counter
from collections.abc import Mapping

import pandas as pd

from regionwise.annotate.cell_types import Match
from regionwise.core.names import NO_MARKERS

_SHOWN = 6  # genes
_SAYS_LITTLE = re.compile(r"Gm\d{3}|\w+Rik$|A[CLP]\d{6}|LINC\d|LOC\d|ENS[A-Z]*G\d")


def suggest_names(
    parents: Mapping[str, str],
    markers: Mapping[str, list[str]],
    types: Mapping[str, list[Match]],
    features: pd.Index,
    prefix: str = "",
) -> pd.DataFrame:
    """A region's cell types, or else its leading markers. `prefix` goes before a feature, as "m/z " does."""
    rows = []
    kinds = {region: " + ".join(match.name for match in types.get(region, [])) for region in parents}
    in_all, on_top = Counter(kinds.values()), Counter(kinds[region] for region in parents if not parents[region])
    for region in parents:
        own, name = markers.get(region, []), kinds[region]
        telling = sorted(own[:_SHOWN], key=lambda feature: bool(_SAYS_LITTLE.match(feature)))
        if not name:
            name = f"High {prefix}{', '.join(telling[:2])}" if own else NO_MARKERS
        elif own and (in_all if parents[region] else on_top)[name] > 1:
            name += f", high {telling[0]}"
        said = [_for_type(match, features) for match in types.get(region, [])]
        rows.append((region, name, " ".join([*said, _for_markers(own, prefix)]), kinds[region]))
    return pd.DataFrame(rows, columns=["region", "name", "evidence", "cell_type"])


def told_apart(names: pd.Series, ids: pd.Series, depths: pd.Series) -> pd.Series:
    """In a table that is read back, a repeated name would merge regions. A region keeps its name before its parts."""
    return names.mask(names[depths.sort_values(kind="stable").index].duplicated(), names + " (" + ids + ")")


def _for_type(match: Match, features: pd.Index) -> str:
    genes = ", ".join(features[match.genes[:_SHOWN]]) + (", ..." if len(match.genes) > _SHOWN else "")
    return (
        f"{match.name}: {len(match.genes)} of its {match.measured} measured genes are raised ({genes}; "
        f"adjusted p = {match.p_adjusted:.1g}; list: {', '.join(match.sources)})."
    )


def _for_markers(own: list[str], prefix: str) -> str:
    if not own:
        return "No feature is a marker."
    return f"{len(own):,} marker{'s' * (len(own) > 1)}, led by {prefix}{', '.join(own[:5])}."
