import shutil

import anndata
import matplotlib as mpl
from helpers import (
    choose,
    downloaded,
    draw_around,
    legend,
    on_map,
    press,
    settle,
    snakemake,
    titles,
    tooltip_at,
    write_sheet,
)
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.io.tsv import read_tsv


def test_a_region_is_chosen_on_the_map_the_legend_or_the_tree(reports, report):
    page, folder = report(), reports / "samples/slide"
    tree = read_tsv(folder / "region_tree.tsv").set_index("region")
    page.mouse.click(*on_map(page, 0.3, 0.5))
    details = settle(page).inner_text("#details")
    assert details.startswith(f"1: {tree.at['1', 'name']}")
    assert f"Markers: {', '.join(read_tsv(folder / 'markers.tsv')['feature'][:12])}" in details
    assert "Terms: Left side" in details
    assert choose(page, "2").startswith("2: ")

    page.select_option("#cut", label="Subregions, level 1")
    assert legend(page) == tree["spots"][tree.index.str.len() <= 2].to_dict()
    leading = read_tsv(folder / "subregion_markers.tsv").query("region == '1b'")["feature"].iloc[0]
    assert f"Markers within 1: {leading}" in choose(page, "1b")
    page.click("text=The evidence for each split")
    page.locator("#region_tree").get_by_role("button", name="1a", exact=True).click()
    assert settle(page).inner_text("#details").startswith("1a: ")


def test_other_numbers_of_regions_have_no_borrowed_markers(reports, report):
    page = report("image")
    page.select_option("#cut", label="As 3 regions")
    sizes = read_tsv(reports / "samples/image/region_alternatives.tsv")["regions_3"].astype(str).value_counts()
    assert legend(page) == sizes.to_dict()
    assert "No markers have been computed" in choose(page, "3")


def test_supplied_labels_stand_beside_ours_in_the_figures_colours(reports, report):
    page, adata = report(), anndata.read_h5ad(reports / "samples/slide/result.h5ad")
    page.select_option("#layer", label="Supplied labels")
    for cut, column in {"Regions": "region", "Subregions, level 1": "found_1"}.items():
        page.select_option("#cut", label=cut)
        ours = adata.obs.join(adata.obsm["region_levels"])[column]
        assert f"index {adjusted_rand_score(adata.obs['label'], ours):.2f}" in settle(page).inner_text("#answer")
    spot, _, label, *_ = tooltip_at(page, 0.75, 0.5)
    assert label == f"Supplied labels: {adata.obs.at[spot, 'label']}"

    page.select_option("#cut", label="Regions")
    swatches = settle(page).locator("#legend .swatch").evaluate_all("(all) => all.map((e) => e.style.background)")
    keys = [
        key for column in ("label", "region") for key in rw.plot.regions(adata, column).axes[0].get_legend().get_lines()
    ]
    assert swatches == [f"rgb{tuple(round(255 * v) for v in mpl.colors.to_rgb(key.get_color()))}" for key in keys]


def test_edits_are_undone_and_survive_a_reload(report):
    page = report()
    first = legend(page)
    choose(page, "1")
    split = press(page, "Split along the tree")
    assert {key[0] for key in split.keys() - {"2"}} == {"1"}
    assert (split["2"], sum(split.values())) == (first["2"], 900)
    assert "Markers within 1" in choose(page, "1a")
    page.select_option("#merge-with", "2")
    merged = press(page, "Merge")
    assert (merged["1a"], "2" in merged) == (split["1a"] + split["2"], False)
    page.fill("#new-name", "<b>Rim</b>")
    renamed = press(page, "Rename")
    assert (renamed["<b>Rim</b>"], "1a" in renamed) == (merged["1a"], False)
    page.reload()
    assert legend(page) == renamed
    assert press(page, "Discard edits") == first
    assert [press(page, "Undo") for _ in range(4)] == [renamed, merged, split, first]
    assert page.is_disabled("#undo")


def test_an_edited_region_never_has_the_old_markers(report):
    page = report()
    choose(page, "2")
    page.fill("#new-name", "Right")
    press(page, "Rename")
    assert "Markers: g" in page.inner_text("#details")
    draw_around(page, 0.3, 0.4, 0.4, 0.6)
    assert "No markers have been computed" in page.inner_text("#details")
    details = choose(page, "1")
    assert "Its name was suggested before your edits." in details
    assert "Markers:" not in details
    assert "Terms:" not in details
    assert set(page.locator("#markers td:first-child").all_inner_texts()) == {"1 (before edits)"}
    assert page.is_visible("#stale")

    page.select_option("#cut", label="Subregions, level 1")
    size = legend(page)["1b"]
    choose(page, "1b")
    assert press(page, "Add to my edits")["1b"] == size


def test_a_correction_goes_the_whole_way_round(reports, report, tmp_path):
    page = report("slide", "#show=Hidden&as=measured")
    draw_around(page, 0.29, 0.42, 0.42, 0.62)
    page.fill("#new-name", "NA")
    press(page, "Rename")
    sizes = titles(page)
    file = downloaded(page, "#download", tmp_path)
    assert file.name in page.inner_text("#rerun")
    assert "regionwise run" in page.inner_text("#rerun")

    shutil.copy(reports.parent / "slide.h5ad", tmp_path)
    sheet = write_sheet(tmp_path / "samples.tsv", {"sample": "slide", "path": "slide.h5ad", "regions": file.name})
    snakemake(tmp_path, samples=sheet)
    markers = read_tsv(tmp_path / "results/samples/slide/markers.tsv").query("marker and region == 'NA'")
    assert markers["feature"].iloc[0] == "Hidden"
    page.goto((tmp_path / "results/samples/slide/report.html").as_uri())
    assert legend(page) == sizes
    assert "Markers: Hidden" in choose(page, "NA")
    assert page.is_hidden("#stale")


def test_the_index_and_the_reports_link_to_each_other(reports, open_page):
    page = open_page(reports / "index.html")
    page.click("text=The joint run")
    page.wait_for_url("**/joint/report.html")
    pooled = anndata.read_h5ad(reports / "joint/result.h5ad").obs
    assert legend(page) == pooled["region"].value_counts().to_dict()
    sample, spot = tooltip_at(page, 0.75, 0.5)[0].split(": ")
    region = pooled.set_index(["sample", "spot"]).at[(sample, spot), "region"]
    assert (sample, tooltip_at(page, 0.75, 0.5)[1].split(":")[0]) == ("stripes", f"Region {region}")
    assert "descriptive" in page.inner_text("#conditions")
    for link in ("All samples", "image", "All samples"):
        page.get_by_role("link", name=link, exact=True).first.click()
    page.wait_for_url("**/results/index.html")
