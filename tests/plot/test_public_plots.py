import matplotlib as mpl
import numpy as np
import pytest
from helpers import as_adata
from matplotlib.figure import Figure

import regionwise as rw
from regionwise.core.palette import PALETTE
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide, square_lattice


@pytest.fixture(scope="module")
def adata():
    adata = rw.preprocess(as_adata(simulate_slide(hexagonal_lattice(14, 14), n_regions=3, n_genes=100)))
    rw.detect_regions(adata, n_regions=3)
    rw.impute(adata)
    return adata


def test_each_spot_is_drawn_at_its_place_in_its_regions_colour(adata):
    before, ax = dict(mpl.rcParams), Figure().subplots()
    assert rw.plot.regions(adata, ax=ax) is ax.figure
    np.testing.assert_array_equal(ax.collections[0].get_offsets(), adata.obsm["spatial"])
    expected = mpl.colors.to_rgba_array(PALETTE)[adata.obs["region"].cat.codes]
    np.testing.assert_allclose(ax.collections[0].get_facecolors(), expected)
    assert dict(mpl.rcParams) == before


def test_the_overview_fits_its_legend_and_shows_in_a_notebook(adata):
    adata.obs["label"] = "a label that is a good deal longer than most"
    figure = rw.plot.regions(adata)
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert figure.axes[-1].get_legend().get_window_extent().x1 < figure.bbox.x1


def test_features_are_found_in_any_case_or_refused(adata):
    assert [ax.get_title() for ax in rw.plot.features(adata, "G7").axes] == ["g7, measured", "g7, denoised"]
    with pytest.raises(rw.InputError, match="unknown features: 'g700'"):
        rw.plot.features(adata, ["g7", "g700"])


def test_the_dot_plot_has_each_regions_best_marker(adata):
    best = rw.find_markers(adata).groupby("region")["feature"].first()
    assert [label.get_text() for label in rw.plot.markers(adata, n=1).axes[0].get_xticklabels()] == best.tolist()


def test_the_scale_bar_is_as_long_as_it_says():
    adata = as_adata(simulate_slide(square_lattice(20, 20), n_genes=50))
    adata.obs["region"] = "1"
    assert not rw.plot.regions(adata, "region").axes[0].texts
    adata.uns["regionwise"] = {"microns_per_unit": 50}
    [ax] = rw.plot.regions(adata, "region").axes
    assert ax.texts[0].get_text() == " 200 µm"
    assert np.ptp(ax.collections[-1].get_segments()[0][:, 0]) == pytest.approx(4)
