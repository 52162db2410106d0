"""Gene sets in the GMT format: a term, a description and the genes, separated by tabs."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from regionwise.core.errors import InputError
from regionwise.io.text import numbered_lines


def read_libraries(gene_sets: Iterable[str | PathLike[str]]) -> dict[Path, dict[str, list[str]]]:
    return {path: read_gmt(path) for path in map(Path, gene_sets)}


def read_gmt(path: Path) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for _, line in numbered_lines(path):
        cells = [cell.strip().strip('"') for cell in line.split("\t")]
        if line.startswith("#") or not any(cells[2:]):
            continue
        term, description = cells[:2]
        if term.startswith("GO:") and description and not description.startswith("http"):
            term = f"{description} ({term})"
        # Enrichr's older libraries write a weight after each gene: "TP53,1.0".
        sets.setdefault(term, []).extend(gene.partition(",")[0] for gene in cells[2:] if gene)
    if not sets:
        raise InputError(f"{path} is not a GMT file: no line has a term, a description and genes between tabs")
    return sets
