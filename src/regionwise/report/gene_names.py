"""The names by which a sample's genes can be asked for."""

import pandas as pd

from regionwise.genes import Genes, folded, nomenclature, unversioned


def searchable_names(var: pd.DataFrame) -> tuple[list[list[str]], list[str]]:
    """Each gene's names beside that in the index, and the names of the species' other genes.

    A synonym of one gene that the table itself uses for another is left out, as `Genes.find` passes over it.
    """
    genes = Genes(var)
    known, own = nomenclature(genes.species).names, var.index.astype(str).tolist()
    written = [
        [symbol, gene_id, unversioned(gene_id)] for symbol, gene_id in zip(genes.symbols, genes.ids, strict=True)
    ]
    taken = {folded(name) for names in (own, *written) for name in names}
    synonyms = {symbol: [name for name in names if folded(name) not in taken] for symbol, names in known.items()}
    names = [
        [name for name in dict.fromkeys(listed + synonyms.pop(current or "", [])) if name != feature]
        for feature, listed, current in zip(own, written, genes.current, strict=True)
    ]
    return names, [name for others in synonyms.values() for name in others]
