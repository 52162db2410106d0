"""The manual's tables of the two papers."""

import pandas as pd

from regionwise.studies.manual.labels import NAMES
from regionwise.studies.manual.markdown import as_table, number
from regionwise.studies.msi.study import SCENARIO
from regionwise.studies.reproduction import as_markdown, shown


def msi_study(sheet: pd.DataFrame, medians: pd.DataFrame) -> str:
    """A column for each set of scenarios. It has the methods that ran all of them, and ours last."""
    columns: dict[tuple[int, str], pd.Series] = {}
    for clusters, own in medians.groupby("clusters"):
        scores = own.pivot_table("ari", SCENARIO, ["reduction", "method"], sort=False)
        parts = {f"{clusters} clusters, {len(scores)} scenarios": scores}
        if len(shared := scores.dropna()) < len(scores):
            parts[f"Of those, the {len(shared)} with t-SNE"] = shared
        if clusters == 2 and len(alike := scores.query("scenario == 'VarMod_0'")):
            parts[f"Of those, the {len(alike)} that raise no variable"] = alike
        columns |= {(clusters, title): part.mean(skipna=False) for title, part in parts.items()}
    rows = [
        (NAMES[method] if reduction == "none" else f"{NAMES[reduction]}, then {NAMES[method]}", *map(number, means))
        for (reduction, method), means in pd.concat(columns, axis=1).iterrows()
    ]
    rows.sort(key=lambda row: row[0] == NAMES["domains"])
    return as_table(["Method", *(title for _, title in columns)], rows)


def claims(sheet: pd.DataFrame, verdicts: pd.DataFrame) -> str:
    return as_markdown(verdicts.assign(ours=verdicts["ours"].map(shown, na_action="ignore")))
