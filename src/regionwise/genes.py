"""Human and mouse genes, by any of their names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array
from regionwise.core.home import GENE_NAMES, ROOT

ENSEMBL_ID = re.compile(r"ENS[A-Z]*G\d+(\.\d+)?")
_TELLTALES = {
    "human": (r"ENSG\d", r"HLA-|C\d+ORF\d+$"),
    "mouse": (r"ENSMUSG\d", r"H2-|GM\d{3,}$|\w+RIK$"),
}


def unversioned(gene_id: str) -> str:
    return re.sub(r"^(ENS[A-Z]*\d+)\.\d+$", r"\1", gene_id) if gene_id.startswith("ENS") else gene_id


def folded(name: str) -> str:
    """Without what tools change in a name: letter case, an id's version, and hyphens, which R turns into dots."""
    return unversioned(name.strip().upper()).replace(".", "-")


def species_of(symbols: pd.Series, ids: pd.Series) -> str:
    """By Ensembl ids, or else by genes that only one species has, or else by letter case."""
    by_id = {species: ids.str.match(patterns[0]).sum() for species, patterns in _TELLTALES.items()}
    if any(by_id.values()):
        return max(by_id, key=by_id.__getitem__)
    if ids.str.match(r"ENS[A-Z]+G\d").any():
        return "unknown"
    by_gene = {species: symbols.str.upper().str.match(patterns[1]).sum() for species, patterns in _TELLTALES.items()}
    if max(by_gene.values()) >= 10:
        return max(by_gene, key=by_gene.__getitem__)
    words = symbols[symbols.str.match("[A-Za-z]{2}")]
    cases = {"human": words.str.isupper().mean(), "mouse": words.str.match("[A-Z][a-z]").mean()}
    return next((species for species, share in cases.items() if share > 0.8), "unknown")


@dataclass(frozen=True)
class Nomenclature:
    """One species' genes. A name that could mean two genes is not among the former symbols or aliases."""

    table: pd.DataFrame  # indexed by the current symbol; each cell holds names with spaces between

    @cached_property
    def by_id(self) -> dict[str, str]:
        return self._symbols_by("gene_ids")

    @cached_property
    def by_symbol(self) -> dict[str, str]:
        """Current and former ones."""
        return self._symbols_by("former_symbols") | {folded(symbol): symbol for symbol in self.table.index.tolist()}

    @cached_property
    def by_any_name(self) -> dict[str, str]:
        return self._symbols_by("aliases") | self.by_symbol | self.by_id

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """Every name of each gene."""
        return {row[0]: " ".join(row).split() for row in self.table.reset_index().to_numpy().tolist()}

    def _symbols_by(self, column: str) -> dict[str, str]:
        cells = zip(self.table.index.tolist(), self.table[column].tolist(), strict=True)
        return {name: symbol for symbol, names in cells for name in names.upper().replace(".", "-").split()}


@cache
def nomenclature(species: str) -> Nomenclature:
    """It is empty for any species but "human" and "mouse"."""
    rows = None if species in _TELLTALES else 0
    table = pd.read_csv(ROOT / GENE_NAMES, sep="\t", dtype=object, keep_default_na=False, nrows=rows)
    return Nomenclature(table[table.pop("species") == species].set_index("symbol"))


def symbols_for(names: Iterable[str]) -> list[str]:
    """The names, with each human or mouse Ensembl id replaced by its symbol, unless that is among them already."""
    names = list(names)
    ids, taken, symbols = list(filter(ENSEMBL_ID.fullmatch, names)), set(names), {}
    for species, (pattern, _) in _TELLTALES.items():
        for gene_id in filter(re.compile(pattern).match, ids):
            if (symbol := nomenclature(species).by_id.get(unversioned(gene_id))) and symbol not in taken:
                symbols[gene_id] = symbol
    return [symbols.get(name, name) for name in names]


class Genes:
    """The genes of one table, such as `var`: which known gene each is, and which of them a name means."""

    def __init__(self, var: pd.DataFrame) -> None:
        self._features = var.index.to_series().astype(str)
        self.symbols = var.get("symbol", self._features).astype(str)
        self.ids = var.get("gene_id", self.symbols).astype(str)
        self.species = species_of(self.symbols, self.ids)

    @cached_property
    def current(self) -> list[str | None]:
        """Each row's current symbol, or None. Of several rows that claim one gene, that with its symbol gets it."""
        known, symbols = nomenclature(self.species), self.symbols.tolist()
        claimed = [
            known.by_id.get(unversioned(gene_id)) or known.by_symbol.get(folded(symbol))
            for gene_id, symbol in zip(self.ids.tolist(), symbols, strict=True)
        ]
        is_current = [
            claim is not None and folded(claim) == folded(own) for claim, own in zip(claimed, symbols, strict=True)
        ]
        is_contested = pd.Series(claimed, dtype=object).duplicated(keep=False).tolist()
        return [
            None if contested and not current else claim
            for claim, contested, current in zip(claimed, is_contested, is_current, strict=True)
        ]

    def find(self, names: Iterable[str], *, synonyms: bool = True) -> Array:
        """The row that each name means, or -1. The table's own names go before `synonyms`."""
        places = []
        for name in names:
            place = self._as_written.get(name, self._folded.get(key := folded(name), -1))
            if place < 0 and synonyms:
                place = self._by_current.get(nomenclature(self.species).by_any_name.get(key, ""), -1)
            places.append(place)
        return np.array(places, np.int64)

    @cached_property
    def _as_written(self) -> dict[str, int]:
        return _first_places(self.symbols.tolist())

    @cached_property
    def _folded(self) -> dict[str, int]:
        places: dict[str, int] = {}
        for column in (self.ids, self._features, self.symbols):
            places |= _first_places(list(map(folded, column.tolist())))
        return places

    @cached_property
    def _by_current(self) -> dict[str, int]:
        return _first_places(self.current)


def _first_places(names: list[str] | list[str | None]) -> dict[str, int]:
    return {name: place for place, name in reversed(list(enumerate(names))) if name}
