"""Where regionwise keeps things in an AnnData. docs/outputs.md describes each."""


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


class RegionKeys:
    """The keys of one set of regions. Those of the default set have no prefix."""

    def __init__(self, key: str = Key.region) -> None:
        prefix = "" if key == Key.region else f"{key}_"
        self.key, self.subregion = key, f"{prefix}subregion"
        self.confidence, self.boundary = f"{prefix}confidence", f"{prefix}boundary"
        self.columns = [key, self.subregion, self.confidence, self.boundary]
        self.levels, self.alternatives = f"{key}_levels", f"{key}_alternatives"  # in obsm
        self.examples = f"{key}_examples"  # in obsm
        self.stage = f"{prefix}regions"
