"""Regions are a result of their own, apart from their names and from each other."""

import anndata
import numpy as np
import pandas as pd
import pytest
from helpers import nested_slide
from sklearn.metrics import adjusted_rand_score

import regionwise as rw


@pytest.fixture(scope="module")
def found():
    adata = rw.preprocess(nested_slide()[0])
    rw.detect_regions(adata, n_regions=2)
    assert adata.obs["subregion"].nunique() > 2
    return adata


def results(adata, groupby="region"):
    analyses = rw.find_markers, rw.find_subregion_markers, rw.region_contacts, rw.border_features, rw.spatial_features
    return [analysis(adata, groupby) for analysis in analyses] + [rw.name_regions(adata, groupby=groupby)]


@pytest.mark.parametrize("names", [{"1": "Tumour"}, {"1": "z", "2": "a"}, {"1": "2", "2": "1"}])
@pytest.mark.parametrize("how", ["categories", "text", "another column"])
def test_renaming_changes_nothing_but_the_name(found, names, how):
    adata, column = found.copy(), "mine" if how == "another column" else "region"
    renamed = adata.obs["region"].cat.rename_categories(names)
    adata.obs[column] = renamed if how == "categories" else renamed.astype(str)
    before, after = results(found), results(adata, column)
    assert len(before[1]) > 10
    for region, name in names.items():
        before[-1].loc[(before[-1]["region"] == region) & name.isalpha(), "name"] = name
    for old, new in zip(before, after, strict=True):
        expected = old.replace(dict.fromkeys(old.filter(["region", "parent", "neighbour"]), names))
        pd.testing.assert_frame_equal(new, expected)


def test_a_renamed_region_keeps_its_colour_and_its_denoised_values(found):
    adata, plain = found.copy(), found.copy()
    adata.obs["region"] = adata.obs["region"].cat.rename_categories({"1": "z", "2": "a"})
    legends = [rw.plot.regions(own, "region").axes[0].get_legend() for own in (plain, adata)]
    colours = [
        [
            handle.get_facecolor() if hasattr(handle, "get_facecolor") else handle.get_color()
            for handle in legend.legend_handles
        ]
        for legend in legends
    ]
    assert [text.get_text()[0] for text in legends[1].texts] == ["z", "a"]
    assert colours[0] == colours[1]
    for own in (adata, plain):
        rw.impute(own)
    assert np.array_equal(adata.layers["imputed"], plain.layers["imputed"])


def test_a_subregion_can_be_renamed_and_a_name_may_look_like_an_id(found):
    adata = found.copy()
    adata.obs["region"] = adata.obs["region"].cat.rename_categories({"2": "1a"})
    adata.obs["subregion"] = adata.obs["subregion"].cat.rename_categories({"1b": "Core"})
    tree = rw.name_regions(adata).set_index("region")
    assert tree.loc[["1a", "Core"], "parent"].tolist() == ["", "1"]
    assert tree.at["1a", "spots"] == (found.obs["region"] == "2").sum()


def test_moving_spots_ends_the_tree_and_says_so(found, caplog):
    adata = found.copy()
    adata.obs.loc[adata.obs.query("region == '1'").index[:5], "region"] = "2"
    assert rw.find_subregion_markers(adata).empty
    assert "have changed their region" in caplog.text
    assert rw.find_markers(adata)["marker"].any()
    assert not adata.uns["regionwise"]["markers"]["corrected"]


def test_two_sets_live_side_by_side_and_survive_a_file(found, tmp_path):
    both, alone = found.copy(), found.copy()
    rw.detect_regions(both, n_regions=3, key_added="fine")
    rw.assign_regions(both, "label", key_added="mine")
    rw.detect_regions(alone, n_regions=3)
    both.write_h5ad(tmp_path / "both.h5ad")
    both = anndata.read_h5ad(tmp_path / "both.h5ad")
    for column, expected in (("region", found), ("fine", alone)):
        for old, new in zip(results(expected), results(both, column), strict=True):
            pd.testing.assert_frame_equal(new, old)
    assert both.obs["fine_confidence"].tolist() == alone.obs["confidence"].tolist()
    assert set(rw.find_markers(both, "mine").query("marker")["region"]) == {"upper", "lower", "right"}


def test_regions_start_from_the_embedding_or_from_the_users_own(found):
    adata = found.copy()
    rw.embed(adata)
    assert np.array_equal(adata.obsm["X_regionwise"], found.obsm["X_regionwise"])
    rw.detect_regions(adata, n_regions=2, use_rep="X_regionwise", key_added="again")
    assert adata.obs["again"].tolist() == found.obs["region"].tolist()

    is_top = adata.obsm["spatial"][:, 1] > 13
    adata.obsm["X_mine"] = is_top[:, None] + np.random.default_rng(0).normal(0, 0.1, (adata.n_obs, 3))
    for method in ("domains", "kmeans"):
        rw.detect_regions(adata, method, n_regions=2, use_rep="X_mine")
        assert adjusted_rand_score(is_top, adata.obs["region"]) > 0.95
    with pytest.raises(rw.InputError, match="no obsm"):
        rw.detect_regions(adata, use_rep="X_pca")


def test_a_newer_format_is_refused(found):
    adata = found.copy()
    adata.uns["regionwise"]["format_version"] += 1
    with pytest.raises(rw.InputError, match="newer version"):
        rw.find_markers(adata)
