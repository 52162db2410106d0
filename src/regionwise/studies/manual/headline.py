"""The README's table, from those of the manual."""

from collections.abc import Callable

import pandas as pd

from regionwise.studies.manual.labels import NAMES, OUTSIDE
from regionwise.studies.manual.markdown import as_table


def headline(table: Callable[[str], pd.DataFrame]) -> str:
    """`table` gives one of the manual's by its name."""
    regions, study, largest = table("regions"), table("msi_study").iloc[:, 0], table("scale").iloc[-1]
    others = study.drop(NAMES["domains"])
    rows = [
        (
            "Agreement with experts' labels (ARI, given the number of regions): mean of five studies",
            *_beside(regions["Mean"], "domains"),
        ),
        ("The same on HER2ST's breast tumours alone", *_beside(regions["HER2ST"], "domains")),
        (
            "Predicting held-out molecules on melanoma (deviance; lower is better)",
            *_beside(table("thinning")["Melanoma"], "counts", -1),
        ),
        (
            "The MIST paper's holdout on melanoma (RMSE; lower is better), which rewards filling in every zero",
            *_beside(table("holdout")["Melanoma"], "counts", -1),
        ),
        (
            "The MSI paper's simulation (median ARI): mean of 84 scenarios with two clusters",
            study[NAMES["domains"]],
            f"None run. Our version of that paper's methods reaches {max(others, key=lambda cell: float(cell or 0))}",
        ),
        (
            f"Simulated: {largest.name}, from files to report on two cores",
            f"{largest['Time']} and {largest['Peak memory']}",
            "None run",
        ),
    ]
    return as_table(["Measure", "regionwise", "Best other method"], rows)


def _beside(cells: pd.Series, ours: str, sign: int = 1) -> tuple[str, str]:
    others = cells[cells.index.isin(OUTSIDE) & (cells != "")]
    best = (sign * others.astype(float)).idxmax()
    return cells[NAMES[ours]], f"{others[best]}, {best}"
