"""Regions that follow how the data were taken are flagged, and tissues are not."""

import numpy as np
import pytest
from anndata import AnnData
from helpers import LABELLED_SETS, as_image, read_labelled

import regionwise as rw
from regionwise.simulate.slides import gene_programmes, square_lattice

XY = square_lattice(30, 30)
IS_RIGHT, PATCH = XY[:, 0] + XY[:, 1] / 3 > 20, np.hypot(*(XY - 8).T) < 6


def slide(factor=1, gene="g", patch=PATCH):
    """Two tissues, with the counts in a patch multiplied by `factor`. The first gene is called `gene`."""
    rng = np.random.default_rng(0)
    shares = gene_programmes(300, 2, rng).shares
    shares[:, 0] = 0.02
    adata = AnnData(
        rng.poisson(2000 * shares[IS_RIGHT * 1] * np.where(patch[:, None], factor, 1)), obsm={"spatial": XY}
    )
    adata.var_names = [gene, *(f"g{i}" for i in range(1, 300))]
    return adata


def flags(adata, patch=PATCH):
    """What is said of the patch's region, and of the others."""
    adata = rw.preprocess(adata, min_counts=1, max_mito_fraction=1)
    rw.detect_regions(adata, n_regions=3)
    names = rw.name_regions(adata).set_index("region")
    own = adata.obs["region"][patch].mode()[0]
    assert names.at[own, "name"].startswith("Probably technical") == bool(names.at[own, "technical"])
    return names.at[own, "technical"], set(names["technical"].drop(own))


@pytest.mark.parametrize(
    ("gene", "cause"),
    [("MT-CO1", "mitochondrial RNA"), ("Rn45s", "ribosomal RNA"), ("RNA28S5", "ribosomal RNA"), ("INS", "")],
)
def test_a_patch_that_one_gene_makes(gene, cause):
    assert flags(slide(np.r_[20, np.ones(299)], gene)) == (cause, {""})


def test_a_shallow_patch_is_flagged_unless_it_has_genes_of_its_own():
    noise = np.random.default_rng(1).lognormal(0, 0.4, 300)
    assert flags(slide(0.1 * noise)) == ("depth", {""})
    assert flags(slide(0.1 * np.r_[[30] * 20, [1] * 280])) == ("", {""})


def test_a_field_of_view_that_differs_is_flagged():
    fields = XY[:, 0] // 10 + 3 * (XY[:, 1] // 10)
    adata = slide(np.random.default_rng(1).lognormal(0, 0.5, 300), patch=fields == 0)
    adata.obs["fov"] = fields
    assert flags(adata, fields == 0) == ("fields of view", {""})


@pytest.mark.parametrize("is_decay", [True, False])
def test_a_signal_that_decays_over_the_run_gives_no_unflagged_region(is_decay):
    rng = np.random.default_rng(0)
    level = np.geomspace(5, 1, 900) if is_decay else np.where(IS_RIGHT, 5, 1)
    signal = level[:, None] * rng.lognormal(3, 1.5, 60) * rng.lognormal(0, 0.2, (900, 60))
    adata = rw.preprocess(as_image(signal + 20, 30), mask="none")
    rw.detect_regions(adata)
    causes = set(rw.name_regions(adata)["technical"])
    assert causes == ({"order of acquisition"} if is_decay and adata.obs["region"].nunique() > 1 else {""})


def test_next_to_no_real_region_is_flagged(data):
    flagged = []
    for name in LABELLED_SETS:
        rw.detect_regions(adata := rw.preprocess(read_labelled(data, name)), max_subregions=0)
        flagged += list(rw.name_regions(adata)["technical"] != "")
    assert np.mean(flagged) < 0.05
