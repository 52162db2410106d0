"""Pixels that are flagged as background take no part in what is said of the tissue."""

import numpy as np
import pytest
from helpers import as_image

import regionwise as rw

COLUMN = np.arange(30 * 45) % 45
TRUTH = np.array(["left", "right", "bare"])[COLUMN // 15]


@pytest.fixture
def image():
    """Ion 0 marks the left and ion 1 the right. Both tissues have the next 28 alike, and the matrix has the last 2."""
    levels = np.where((TRUTH == "bare")[:, None], [2] * 30 + [300] * 2, [100] * 30 + [10] * 2).astype(float)
    levels[TRUTH == "left", 0] *= 3
    levels[TRUTH == "right", 1] *= 3
    adata = rw.preprocess(as_image(levels * np.random.default_rng(0).lognormal(0, 0.2, levels.shape), 45), mask="none")
    adata.obs["background"] = TRUTH == "bare"
    return adata


def markers(adata, *arguments):
    return rw.find_markers(adata, *arguments).query("marker").groupby("region")["feature"].agg(set).to_dict()


def test_tissue_is_compared_with_tissue(image):
    image.obs["truth"] = TRUTH
    assert markers(image, "truth") == {"left": {"400.0"}, "right": {"401.0"}, "bare": {"430.0", "431.0"}}
    image.obs["rough"] = np.where(COLUMN < 15, "left", np.where(COLUMN < 40, "right", "unassigned"))
    assert markers(image, "rough") == {"left": {"400.0"}, "right": {"401.0"}}
    assert len(markers(image, "truth", "bare")["left"]) == 30
    assert set(rw.spatial_features(image).query("p_adjusted < 0.01")["feature"]) == {"400.0", "401.0"}


@pytest.mark.parametrize("n_regions", [None, 3])
def test_the_background_is_the_last_region(image, n_regions):
    rw.detect_regions(image, n_regions=n_regions)
    assert image.obs["region"].groupby(TRUTH).agg(set).map(len).tolist() == [1, 1, 1]
    assert list(rw.name_regions(image).query("region == '3'")["name"]) == ["Likely background"]
    pooled = rw.detect_joint_regions({"a": image, "b": image}, n_regions=n_regions)
    assert list(pooled.obs["region"] == "3") == list(TRUTH == "bare") * 2


def test_the_bladders_markers_hold_against_the_other_tissue(data):
    adata = rw.preprocess(rw.read(data / "msi_bladder/79_ions.h5ad", modality="msi"))
    rw.detect_regions(adata)
    tissue, found = adata[~adata.obs["background"]], rw.find_markers(adata).query("marker")
    values, regions = tissue.to_df("cpm"), tissue.obs["region"]
    for region, ion in found.loc[found["region"].isin(regions), ["region", "feature"]].to_numpy():
        assert values.loc[regions == region, ion].mean() > 1.49 * values.loc[regions != region, ion].mean()
    [band] = found.loc[found["feature"] == "839.5909", "region"]
    assert not adata.obs.loc[adata.obs["region"] == band, "background"].any()
