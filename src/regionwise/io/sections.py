"""Files that hold several tissue sections, whose coordinates would put one on top of another."""

import re
from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.spatial import KDTree

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.io.images import tissue_slides
from regionwise.io.notes import note
from regionwise.io.text import column_key
from regionwise.spatial.neighbours import find_lattice

NAMED_AS_SECTIONS = re.compile(
    r"((tissue|brain)_)?(section|slice|slide|library|sample|batch|capture_area|image|replicate|donor|patient|dataset)"
    r"(_?(id|name|label|number|index|key))?|orig_ident|bregma|z|barcode suffix"
)
_MAX_SECTIONS = 500
_PROBES = 2_000
_ON_TOP = 0.1
_THIN = 0.1  # of the width: a third coordinate that spans less is the thickness of one section


class SeveralSections(InputError):
    def __init__(self, message: str, sections: list[str]) -> None:
        super().__init__(message)
        self.sections = sections


def choose(adata: AnnData, placed: Array, section: str | None, source: object) -> Array:
    """The spots of the one section that is to be analysed. Where the file has only one, `section` is a mere note."""
    chosen, columns = np.ones(adata.n_obs, bool), _candidates(adata, placed)
    images = tissue_slides(adata.uns)
    overlaps = {name: _overlap(name, column, placed, set(images)) for name, column in columns.items()}
    named = [name for name in columns if NAMED_AS_SECTIONS.fullmatch(_key(name))]
    apart = [name for name in columns if overlaps[name] > _ON_TOP]
    apart.sort(key=lambda name: (0, 0) if name in named else (2 - overlaps[name], len(columns[name].categories)))
    # Sections that lie side by side can be analysed together, or one at a time.
    for name in (apart or named) if section is not None else ():
        if match := [value for value in columns[name].categories if _key(value) == _key(str(section))]:
            chosen = np.asarray(columns[name] == (str(section) if str(section) in match else match[0]))
            apart = [other for other in apart if _overlap(other, columns[other][chosen], placed[chosen]) > _ON_TOP]
            break
    if apart:
        values = list(columns[apart[0]].categories)
        wrong = "" if section is None else f", and {str(section)!r} is not one of them"
        raise SeveralSections(
            f"{source} holds {len(values)} sections, told apart by the column {apart[0]!r} ({examples(values, 12)})"
            f"{wrong}; name one as the sample's `section`",
            values,
        )
    spans = np.nanmax(placed[chosen], axis=0) - np.nanmin(placed[chosen], axis=0)
    if len(spans) > 2 and spans[2] > _THIN * spans[:2].max():
        raise InputError(f"{source} has a third coordinate that spans {spans[2]:g}; give one flat section at a time")
    return chosen


def keep_own_image(adata: AnnData, was_part: bool) -> None:
    """Of the images that a file holds, the one that a column of these spots names."""
    slides = adata.uns.pop(Key.spatial, {})
    own = list(slides)
    if len(slides) > 1 or (slides and was_part):
        constants = {str(column.iloc[0]) for _, column in adata.obs.items() if column.nunique() == 1}
        own = [name for name in slides if name in constants]
    if len(own) == 1:
        adata.uns[Key.spatial] = {"slide": slides[own[0]]}
    elif slides:
        note(adata, f"The tissue image was left out: no column says which of {examples(slides)} these spots are on.")


def _key(name: str) -> str:
    return name if name == "barcode suffix" else re.sub(r"^0+(?=\d)|_0+$", "", column_key(name))


def _candidates(adata: AnnData, placed: Array) -> dict[str, pd.Categorical]:
    """Columns with a few values, as text. Those with the most come first."""
    columns = {str(name): column for name, column in adata.obs.items()}
    if placed.shape[1] > 2:
        columns["z"] = pd.Series(placed[:, 2])
    if re.fullmatch(r"[ACGT]{16}[-.]\d+", str(adata.obs_names[0])):  # Space Ranger numbers aggregated samples so
        columns["barcode suffix"] = adata.obs_names.str[17:].to_series()
    found = {}
    for name, column in columns.items():
        codes, values = pd.factorize(column, sort=True, use_na_sentinel=False)
        if 1 < len(values) <= min(_MAX_SECTIONS, len(column) // 4):
            texts = [f"{value:.10g}" if isinstance(value, float) else str(value) for value in values]
            found[name] = pd.Categorical(np.array(texts, dtype=object)[codes], list(dict.fromkeys(texts)))
    return dict(sorted(found.items(), key=lambda item: -len(item[1].categories)))


def _overlap(name: str, column: pd.Categorical, placed: Array, images: Collection[str] = ()) -> float:
    """The largest share of a group's spots that lie closer to another group's than to their own.

    So do the cells of two types. A column therefore counts only by its name, or if all its groups are lattices.
    """
    if column.categories.isin(images).sum() > 1:
        return 1
    is_named, known = bool(NAMED_AS_SECTIONS.fullmatch(_key(name))), np.isfinite(placed[:, :2]).all(axis=1)
    xy, codes = placed[known, :2], column.codes[known]
    everywhere, shares = cache(lambda: KDTree(xy)), [0.0]
    for code in np.argsort(-np.bincount(codes), kind="stable")[:20]:
        own = xy[codes == code]
        if not 4 <= len(own) < len(xy) or np.linalg.matrix_rank(own - own[0]) < 2:
            continue
        probes, tree = own[:: 1 + len(own) // _PROBES], KDTree(own)
        gaps = tree.query(probes, k=2)[0][:, 1]
        usual = np.median(gaps)
        if not (is_named or (np.mean(np.abs(gaps - usual) < 0.15 * usual) > 0.8 and _is_lattice(own))):
            return 0
        near, own_near = (t.query_ball_point(probes, 0.75 * usual, return_length=True) for t in (everywhere(), tree))
        shares.append(float(np.mean(near > own_near)))
    return max(shares)


def _is_lattice(points: Array) -> bool:
    return len(points) >= 20 and find_lattice(points).kind != "scattered"
