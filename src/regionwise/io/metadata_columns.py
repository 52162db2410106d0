"""Which columns of numbers in a table describe the spots, and are no genes or ions."""

import re
from collections.abc import Sequence

from regionwise.io import positions
from regionwise.io.sections import NAMED_AS_SECTIONS
from regionwise.io.text import column_key

MASS = re.compile(r"(?i)^(?:x|m[/._]?z[ _.]?)?(\d+)[.,](\d+)$")

# What Seurat, scanpy, Giotto, segmentation tools and instruments write. No gene has such a name.
_WHOLE = (
    "tissue|label|clusters?|region|domain|layer|annotation|tic|rms|pixel|spectrum|scan|roi|field|core|condition|group|"
    "area|volume|width|height|perimeter|radius|diameter|eccentricity|solidity|circularity|aspect_?ratio|anisotropy|"
    "elongation|dapi|polyt|phase|age|sex|time|depth|lib_?size|size_?factors?|n_?(umis?|genes?|counts?|reads|features?)|"
    "entityid|cellid"
)
_FIRST_WORD = (
    "n_?count|n_?feature|n_genes|n_counts|nr|num|pct|percent|log1p|log10|total|subsets|leiden|louvain|kmeans|cluster|"
    "umap|tsne|nucleus|cell|fov|pixel|spot"
)
_LAST_WORD = r"id|index|um|px|area|volume|counts?|score|clusters?|res_\d+(_\d+)?"
_KNOWN = re.compile(rf"{_WHOLE}|({_FIRST_WORD})(_.*)?|.*_({_LAST_WORD})|(mean|max|min)_(?!ens|ps)[a-z].*")
_FRACTION = re.compile(r"(?![1-9]\d{0,2}[.,]\d{3}$)-?\d*[.,]\d*[1-9]\d*$")  # but not 1,234, which may be whole


def is_named_as_metadata(key: str) -> bool:
    is_listed = key in positions.ID_COLUMNS or key in positions.TISSUE_COLUMNS
    return is_listed or (key != "total" and bool(_KNOWN.fullmatch(key) or NAMED_AS_SECTIONS.fullmatch(key)))


def find_metadata(names: Sequence[str], first_values: Sequence[Sequence[str]], described: set[int]) -> set[int]:
    """Columns that are metadata by their name or their company. `described` are the ids, text and coordinates."""
    found = {i for i, name in enumerate(names) if i not in described and is_named_as_metadata(column_key(name))}
    others = [i for i in range(len(names)) if i not in found and i not in described]
    masses = {i for i in others if MASS.fullmatch(names[i])}
    if 2 * len(masses) >= len(others) > 0:
        return found | {i for i in others if i not in masses and not re.search(r"\d{2}", names[i])}
    # Among many columns of counts, a few with fractions throughout are measurements of another kind.
    fractional = [i for i in others if _mostly_fractions(first_values, i)]
    return found | set(fractional if 5 * len(fractional) <= len(others) else ())


def _mostly_fractions(rows: Sequence[Sequence[str]], column: int) -> bool:
    cells = [row[column] for row in rows[:10] if column < len(row)]
    return 2 * sum(not cell.isdigit() and bool(_FRACTION.match(cell)) for cell in cells) > len(cells)
