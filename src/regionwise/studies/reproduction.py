"""The papers' claims beside our measurements."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

COLUMNS = ["paper", "claim", "published", "ours", "data", "verdict"]
NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    key: str
    value: float
    data: str
    is_stand_in: bool = False  # measured on other data than the paper's, so it neither confirms nor refutes a number


def reproduction_table(claims: pd.DataFrame, findings: Iterable[Finding]) -> pd.DataFrame:
    """A claim is reproduced if our value lies between its `low` and `high`."""
    found = {finding.key: finding for finding in findings if pd.notna(finding.value)}
    rows = []
    for claim in claims.itertuples():
        ours, data, verdict = "", "", NOT_RUN
        if finding := found.get(claim.key):
            ours = f"{finding.value:.0f}" if abs(finding.value) >= 1000 else f"{finding.value:.3g}"
            data = ("stand-in: " if finding.is_stand_in else "") + finding.data
            if not finding.is_stand_in:
                verdict = "reproduced" if claim.low <= finding.value <= claim.high else "differs"
        rows.append((claim.paper, claim.claim, claim.published, ours, data, verdict))
    return pd.DataFrame(rows, columns=COLUMNS)


def as_markdown(table: pd.DataFrame, introduction: str) -> str:
    lines = [introduction.rstrip()]
    for paper, claims in table.groupby("paper", sort=False):
        tally = ", ".join(f"{n} {verdict}" for verdict, n in claims["verdict"].value_counts().items())
        lines += ["", f"## {paper}", "", f"{len(claims)} claims: {tally}.", ""]
        rows = [[name.capitalize() for name in COLUMNS[1:]], ["---"] * 5, *claims[COLUMNS[1:]].to_numpy()]
        lines += ["| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join(lines) + "\n"
