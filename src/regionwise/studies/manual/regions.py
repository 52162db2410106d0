"""The manual's tables of regions."""

import pandas as pd

from regionwise.studies.benchmarks.stability import DROPPED, THINNED, THIRDS
from regionwise.studies.benchmarks.tuning import left_out_score
from regionwise.studies.manual.labels import NAMES
from regionwise.studies.manual.markdown import as_table, number


def by_study(scores: pd.DataFrame, sheet: pd.DataFrame) -> pd.DataFrame:
    """The mean of each study's columns, where all of them were run."""
    return pd.DataFrame(
        {study: scores[list(own.index)].mean(axis=1, skipna=False) for study, own in sheet.groupby("study", sort=False)}
    )


def agreement(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    """A study of several sections has its mean after them."""
    results = results.query("spots == 'all'").assign(method=lambda table: table["method"].map(NAMES))
    scores = results.pivot_table("ari", "method", "sample").reindex(columns=sheet.index)
    scores = scores.loc[
        by_study(scores, sheet).mean(axis=1, skipna=False).sort_values(ascending=False, kind="stable").index
    ]
    ours = results[results["method"] == NAMES["domains"]].set_index("sample")
    scores.loc[f"{NAMES['domains']}, choosing its own number"] = ours["ari_unaided"]
    scores.loc[f"{NAMES['domains']}, its subregions merged by label"] = ours["ari_merged"]
    studies = by_study(scores, sheet)
    columns = {"Mean": studies.mean(axis=1, skipna=False)}
    for study, own in sheet.groupby("study", sort=False):
        columns |= {title: scores[name] for name, title in own["title"].items()}
        columns |= {study: studies[study]} if len(own) > 1 else {}
    return as_table(["Method", *columns], pd.DataFrame(columns).map(number).itertuples())


def stability(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    rows = {
        **{
            f"{level.capitalize()}, with {change} (ARI)": results[f"{level}_{key}"].map(number)
            for key, change in (
                ("dropped", f"{DROPPED:.0%} of spots dropped"),
                ("thinned", f"{THINNED:.0%} fewer counts"),
            )
            for level in ("regions", "subregions")
        },
        "Low confidence foretells a change (AUC)": results["confidence_auc"].map(number),
        "Regions with the coordinates shuffled": results["regions_when_shuffled"],
        **{f"Right at {third} confidence": results[third].map(lambda share: number(share, ".0%")) for third in THIRDS},
    }
    return as_table(["Measure", *sheet["title"]], ((name, *cells) for name, cells in rows.items()))


def tuning(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    rows = []
    for (constant, chooses), own in results.groupby(["constant", "chooses_number"], sort=False):
        studies, default = (
            by_study(own.pivot_table("ari", "value", "sample"), sheet),
            own.query("is_default")["value"].iloc[0],
        )
        values = ", ".join(f"**{value:g}**" if value == default else f"{value:g}" for value in studies.index)
        scores = studies.loc[default].mean(), left_out_score(studies)
        rows.append((constant, values, "Chosen" if chooses else "Given", *map(number, scores)))
    return as_table(
        ["Constant", "Values, with the default in bold", "Number of regions", "At the default", "Study left out"], rows
    )


def simulated(sheet: pd.DataFrame, results: pd.DataFrame) -> str:
    rows = [
        (
            f"{depth:,}",
            f"{(own['found'] == own['regions']).sum()} of {len(own)}",
            f"{own['split'].sum()} of {own['found'].sum()}",
            number(own["ari"].mean()),
        )
        for depth, own in results.groupby("depth")
    ]
    return as_table(["Counts a spot", "Slides with the true number", "Regions wrongly split", "Mean ARI"], rows)
