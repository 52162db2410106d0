"""What the page needs to turn strokes into regions. `teach.js` is the other half."""

from dataclasses import asdict
from typing import Any

import numpy as np

from regionwise.analyses.findings import Findings
from regionwise.regions import strokes
from regionwise.report.packing import Pack
from regionwise.stored.tissue import embedded_whole


def brush(findings: Findings, pack: Pack) -> dict[str, Any]:
    space = strokes.space_of(embedded_whole(findings.adata, findings.settings["seed"]))
    steps = np.round(space.points / strokes.STEP).astype(np.int64)
    points = {"points": pack.whole((steps - steps.min()).T), "least": int(steps.min()), "step": strokes.STEP}
    return points | {"rows": pack.whole(space.rows), "shape": steps.shape, **asdict(strokes.CONSTANTS)}
