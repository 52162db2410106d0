"""Where regionwise keeps things in an AnnData. docs/outputs.md describes each."""

from dataclasses import dataclass


class Key:
    metadata = "regionwise"  # in uns
    spatial = "spatial"  # the coordinates in obsm, and the tissue image in uns, as in scanpy
    graph = "spatial_connectivities"  # in obsp, as in squidpy

    # Layers
    cpm = "cpm"
    imputed = "imputed"
    smoothed = "smoothed"

    # Columns of obs
    region = "region"
    background = "background"
    total = "total_counts"
    sample = "sample"

    embedding = "X_regionwise"  # in obsm; in uns, with a row per bin, where the locations were binned
    embedding_bins = "X_regionwise_bins"
    dropped = "dropped_features"
    dropped_values = "dropped_values"
    dropped_rows = "dropped_rows"
    model = "denoised_"  # starts the name of each part of the count model


@dataclass(frozen=True)
class RegionKeys:
    """The keys of one set of regions. Those of the default set have no prefix."""

    key: str = Key.region

    def _column(self, name: str) -> str:
        return name if self.key == Key.region else f"{self.key}_{name}"

    @property
    def subregion(self) -> str:
        return self._column("subregion")

    @property
    def confidence(self) -> str:
        return self._column("confidence")

    @property
    def boundary(self) -> str:
        return self._column("boundary")

    @property
    def columns(self) -> list[str]:
        return [self.key, self.subregion, self.confidence, self.boundary]

    @property
    def stage(self) -> str:
        return self._column("regions")

    @property
    def levels(self) -> str:
        return f"{self.key}_levels"

    @property
    def alternatives(self) -> str:
        return f"{self.key}_alternatives"
