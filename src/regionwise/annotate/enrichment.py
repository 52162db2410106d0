"""Over-representation of gene sets among each region's markers."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from regionwise.genes import Genes

COLUMNS = ["region", "library", "term", "odds_ratio", "p_adjusted", "genes", "p_value", "overlap", "set_size"]

Libraries = dict[Path, dict[str, list[str]]]

logger = logging.getLogger(__name__)


def library_name(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def matched(libraries: Libraries, markers: pd.DataFrame, *, synonyms: bool = True) -> Libraries:
    """The sets as the upper-case symbols of the genes that were tested. A set that has none of them is left out."""
    if not libraries or markers.empty:
        return {path: {} for path in libraries}
    genes, found = Genes(markers.drop_duplicates("feature").set_index("feature")), {}
    for path, library in libraries.items():
        names = np.array(list({name for own in library.values() for name in own}), object)
        places = genes.find(names, synonyms=synonyms)
        symbols = dict(zip(names[places >= 0], genes.symbols.iloc[places[places >= 0]].str.upper(), strict=True))
        sets = {term: sorted({symbols[name] for name in own if name in symbols}) for term, own in library.items()}
        found[path] = {term: own for term, own in sets.items() if own}
        if not found[path]:
            logger.warning("No tested gene is in %s, so nothing was tested in it.", path.name)
    return found


def enrich_in(markers: pd.DataFrame, libraries: Libraries) -> pd.DataFrame:
    """`libraries` are `matched` to the genes of this table."""
    symbols = markers.get("symbol", markers["feature"]).astype(str)
    folded = symbols.str.upper()
    spelling = dict(zip(folded, symbols, strict=True))
    tables = []
    for path, sets in libraries.items():
        known = {gene for genes in sets.values() for gene in genes}
        for region, genes in folded[markers["marker"].astype(bool)].groupby(markers["region"], sort=False):
            if known.intersection(genes):
                table = _test(sorted(set(genes)), sets, spelling)
                tables.append(table.assign(region=region, library=library_name(path)))
    return pd.concat(tables, ignore_index=True)[COLUMNS] if tables else pd.DataFrame(columns=COLUMNS)


def _test(genes: list[str], sets: dict[str, list[str]], spelling: dict[str, str]) -> pd.DataFrame:
    import gseapy  # slow to import, and many runs have no gene sets

    def marked(names: Iterable[str]) -> list[str]:
        return [f"G{name}" for name in names]  # it finds nothing among names that are numbers, as Entrez ids are

    options = {"gene_sets": {term: marked(own) for term, own in sets.items()}, "background": marked(spelling)}
    found = gseapy.enrich(marked(genes), **options, cutoff=1.0, no_plot=True).results
    hits = [sorted(set(genes).intersection(sets[term])) for term in found["Term"]]
    table = pd.DataFrame(
        {
            "term": found["Term"],
            "odds_ratio": found["Odds Ratio"],
            "p_adjusted": found["Adjusted P-value"],
            "genes": [";".join(spelling[gene] for gene in names) for names in hits],
            "p_value": found["P-value"],
            "overlap": list(map(len, hits)),
            "set_size": [len(sets[term]) for term in found["Term"]],
        }
    )
    return table.sort_values(["p_value", "term"])
