import numpy as np
import pytest
from helpers import as_adata, as_image, nested_slide
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.simulate.slides import simulate_slide, square_lattice


def taught(adata, column, step, **options):
    adata.obs["few"] = adata.obs[column].astype(str)[::step]
    rw.extend_regions(adata := rw.preprocess(adata), "few", **options)
    return adata


def test_examples_are_obeyed_and_their_regions_get_markers_and_subregions():
    adata = nested_slide()[0]
    adata.obs["side"] = np.where(adata.obs["label"] == "right", "Right", "Left")
    adata.obs.loc["28", "side"] = "Left"  # a slip of the hand
    adata = taught(adata, "side", 28)
    assert (adata.obs["region"].astype(str) == adata.obs["few"])[::28].all()
    assert (adata.obs["region"].astype(str) == adata.obs["side"]).mean() > 0.97
    assert adjusted_rand_score(adata.obs["label"], adata.obs["subregion"]) > 0.85
    assert set(rw.find_markers(adata).query("marker")["region"]) == {"Left", "Right"}
    assert set(rw.name_regions(adata).query("parent != ''")["parent"]) == {"Left"}


@pytest.mark.parametrize(
    ("left", "right", "number"),
    [("3: T cells", "Mine", "3"), ("1", "1a", "2"), ("Left", "1", "2")],
)
def test_parts_take_their_regions_number_and_never_another_regions_name(left, right, number):
    adata = nested_slide()[0]
    adata.obs["side"] = np.where(adata.obs["label"] == "right", right, left)
    assert {part[:-1] for part in set(taught(adata, "side", 28).obs["subregion"]) - {right}} == {number}


def test_the_order_of_rows_changes_nothing():
    adata = taught(nested_slide()[0], "label", 41)
    shuffled = adata[np.random.default_rng(0).permutation(adata.n_obs)].copy()
    rw.extend_regions(shuffled, "few")
    assert shuffled.obs["subregion"][adata.obs_names].tolist() == adata.obs["subregion"].tolist()


def test_classes_that_do_not_differ_get_no_marker_and_less_confidence():
    flat = as_adata(simulate_slide(square_lattice(25, 25), n_regions=1, n_genes=300))
    flat.obs["any"] = np.random.default_rng(0).choice(["a", "b"], flat.n_obs)
    flat, real = taught(flat, "any", 19), taught(nested_slide()[0], "label", 29)
    assert flat.obs["region"].value_counts().min() > 100
    assert not rw.find_markers(flat, min_fold_change=1.01)["marker"].any()
    assert flat.obs["confidence"].mean() < real.obs["confidence"].mean() - 0.05


def test_one_class_takes_all_and_spectra_work_too():
    is_left = np.arange(900) % 30 < 12
    image = as_image(
        np.random.default_rng(0).lognormal(3, 0.4, (900, 12)) * (1 + np.outer(is_left, np.arange(12) < 4)), 30
    )
    image.obs["side"], image.obs["one"] = is_left, "Tissue"
    assert adjusted_rand_score(is_left, taught(image, "side", 67).obs["region"]) > 0.9
    assert set(taught(image, "one", 67).obs["region"]) == {"Tissue"}


def test_a_correction_keeps_the_unassigned_and_no_example_is_refused():
    adata = rw.preprocess(nested_slide()[0])
    adata.obs["mine"] = adata.obs["label"].mask(adata.obs["label"] == "right")
    adata.obs["few"] = adata.obs["label"].where(adata.obs["label"] == "upper")[::50]
    rw.extend_regions(adata, "few", start="mine")
    assert adata.obs["region"].tolist() == adata.obs["mine"].fillna("unassigned").tolist()
    adata.obs["few"] = "unassigned"
    with pytest.raises(rw.InputError, match="gives no region"):
        rw.extend_regions(adata, "few")
