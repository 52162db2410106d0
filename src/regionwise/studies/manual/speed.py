"""The manual's tables of speed beside a baseline."""

import pandas as pd

from regionwise.studies.manual.markdown import as_table, number


def seconds(value: float) -> str:
    return f"{value:.0f} s" if value >= 10 else f"{value:.2g} s"


def ratio_row(what: str, ours: float, against: str, theirs: float) -> tuple[str, ...]:
    ratio = theirs / ours
    return what, seconds(ours), f"{against}: {seconds(theirs)}", number(ratio, ".0f" if ratio >= 10 else ".1f")


def ratios(sheet: pd.DataFrame, solver: pd.DataFrame, study: pd.DataFrame) -> str:
    rows = []
    for row in solver.itertuples():
        what = f"MIST's {row.step} on {row.spots:,} x {int(row.genes):,} values of {sheet.at[row.sample, 'title']}"
        what += "" if pd.isna(row.correlation) else f"; the imputed logarithms correlate at {row.correlation:.5f}"
        rows.append(ratio_row(what, row.seconds, row.baseline, row.baseline_seconds))
    gap = (study["ours_ari"] - study["baseline_ari"]).abs().max()
    what = f"A replicate of the MSI study without t-SNE; the methods' median ARIs differ by {gap:.2f} at most"
    plain = "Fresh Cholesky factors, float64 and scikit-learn"
    rows.append(ratio_row(what, study["ours_seconds"][0], plain, study["baseline_seconds"][0]))
    return as_table(["What", "Ours", "Against", "Times as fast"], rows)


def libraries(sheet: pd.DataFrame, times: pd.DataFrame) -> str:
    return as_table(
        ["What", "Ours", "Against", "Times as fast"],
        [ratio_row(row.what, row.seconds, row.library, row.library_seconds) for row in times.itertuples()],
    )


def patterns(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    depths = {"flat": "No trend", "trend": "A trend"}
    rows = [
        (depths[row.depth], row.method, row.found, f"{row.falsely_called} of {row.called}", seconds(row.seconds))
        for row in results.itertuples()
    ]
    return as_table(
        [
            "Depth",
            "Method",
            "Found at a true error rate of 5%",
            "False, of those called at an adjusted p of 0.05",
            "Time",
        ],
        rows,
    )
