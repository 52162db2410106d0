"""The manual's tables of denoising."""

import pandas as pd

from regionwise.core.home import ROOT
from regionwise.io.tsv import read_tsv
from regionwise.studies.manual.labels import AS_PUBLISHED, NAMES
from regionwise.studies.manual.markdown import as_table, number


def _errors(sheet: pd.DataFrame, results: pd.DataFrame, score: str) -> str:
    """The least error on the first sample goes first."""
    means = results.pivot_table(score, "method", "sample").reindex(columns=sheet.index).rename(index=NAMES)
    cells = means.sort_values(sheet.index[0], kind="stable").map(number, form=".3f")
    return as_table(["Method", *sheet["title"]], cells.itertuples())


def holdout(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    published = read_tsv(ROOT / "resources/published_holdout.tsv").query("method == 'MIST'")
    return _errors(sheet, pd.concat([results, published.assign(method=AS_PUBLISHED)]), "rmse")


def thinning(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    return _errors(sheet, results, "deviance")


def false_correlation(sheet: pd.DataFrame, results: pd.DataFrame, details: pd.DataFrame) -> str:
    shares = results.groupby("method")["false_pairs"].mean().sort_values(kind="stable")
    real = details.pivot_table("spearman", "method", "genes").reindex(shares.index).map(number)
    rows = ((NAMES[method], number(share, ".1%"), *real.loc[method]) for method, share in shares.items())
    return as_table(["Method", "False pairs", *real], rows)
