"""One sample, with all that has been found about it so far: what analyses, figures and the report are given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from regionwise.api.results import outlines_of, shown_features
from regionwise.io.geojson import Outlines


@dataclass
class Findings:
    adata: AnnData
    tables: dict[str, pd.DataFrame]
    settings: Mapping[str, Any] = field(default_factory=dict)  # sections of the configuration
    files: Mapping[str, list[Path]] = field(default_factory=dict)  # the user's own, such as gene sets

    @cached_property
    def outlines(self) -> Outlines:
        return outlines_of(self.adata)

    @cached_property
    def shown(self) -> AnnData:
        return shown_features(self.adata, self.tables["markers"], self.settings["figures"]["features"])
