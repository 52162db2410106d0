"""A sample or a joint run, with all that has been found so far: what analyses, figures and the report are given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from regionwise.analyses import Pipeline
from regionwise.analyses.shown import outlines_of, shown_features
from regionwise.core.metadata import metadata
from regionwise.io.geojson import Outlines
from regionwise.stored.regions import Regions
from regionwise.stored.sample import modality_of


@dataclass
class Findings:
    adata: AnnData
    tables: dict[str, pd.DataFrame]
    settings: Mapping[str, Any] = field(default_factory=dict)  # sections of the configuration
    files: Mapping[str, list[Path]] = field(default_factory=dict)  # the user's own, such as gene sets

    def __post_init__(self) -> None:
        self.modality, self.is_joint = modality_of(self.adata), bool(metadata(self.adata).get("is_joint"))
        self.pipeline = Pipeline(self.modality.key, "joint" if self.is_joint else "sample")
        self.regions = Regions.of(self.adata)

    def analyse(self) -> None:
        for run in filter(None, (row.run for row in self.pipeline.run.values())):
            self.tables |= run.load()(self)

    @cached_property
    def outlines(self) -> Outlines:
        return outlines_of(self.adata)

    @cached_property
    def shown(self) -> AnnData:
        return shown_features(self.adata, self.tables["markers"], self.settings["figures"]["features"])
