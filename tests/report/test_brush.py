"""Strokes in the page, and the same model in Python."""

import pytest
from helpers import (
    as_adata,
    choose,
    downloaded,
    legend,
    nested_slide,
    on_map,
    press,
    settle,
    show,
    snakemake,
    titles,
    write_sheet,
)

import regionwise as rw
from regionwise.io.tsv import read_tsv
from regionwise.simulate.slides import simulate_slide, square_lattice

# Across the three parts of the nested slide, as shares of the map.
STROKES = {
    "Upper": [(0.38, 0.15), (0.42, 0.3)],
    "Lower": [(0.38, 0.85), (0.42, 0.72)],
    "Right": [(0.62, 0.3), (0.62, 0.6)],
}


def paint(page, name, points, tool="stroke"):
    if page.get_attribute(f"#{tool}", "aria-pressed") == "false":
        page.click(f"#{tool}")
    page.fill("#brush-name", name)
    for i, point in enumerate(points):
        page.mouse.move(*on_map(page, *point), steps=4)
        if i == 0:
            page.mouse.down()
    page.mouse.up()
    return titles(page)


def from_nothing(page):
    press(page, "Start from nothing")
    return [paint(page, name, points) for name, points in STROKES.items()][-1]


def in_python(adata, path):
    adata = rw.preprocess(adata)
    rw.extend_regions(adata, path, max_subregions=0)
    return adata.obs["region"].tolist()


def test_three_strokes_make_the_map_and_survive_a_reload(write_page, open_page, tmp_path):
    adata = nested_slide()[0]
    page = open_page(write_page(adata))
    sizes = from_nothing(page)
    saved = read_tsv(path := downloaded(page, "#download", tmp_path))
    assert saved["example"].count() < 0.1 * len(saved)
    assert (saved["region"].str.lower() == adata.obs["label"].to_numpy()).mean() > 0.95
    assert in_python(adata, path) == saved["region"].tolist()
    assert page.inner_text("#column") == "examples"
    page.reload()
    assert titles(page) == sizes
    assert set(paint(page, "", STROKES["Lower"], "erase")) == {"Upper", "Right"}
    press(page, "Undo")
    assert titles(page) == sizes


def test_a_correction_is_obeyed_and_leaves_the_rest(write_page, open_page, tmp_path):
    adata = nested_slide()[0]
    page = open_page(write_page(adata, 2))
    before = legend(page)
    show(page, "Hidden")
    choose(page, "1")
    paint(page, page.input_value("#brush-name"), [(0.8, 0.5)])
    page.click("#stroke")
    saved = read_tsv(path := downloaded(page, "#download", tmp_path))
    painted = saved.dropna(subset="example")
    assert (painted["example"] == painted["region"]).all()
    assert (painted["example"] != painted["start_region"]).all()
    assert len(painted) <= legend(page)["1"] - before["1"] < 0.1 * before["2"]
    assert in_python(adata, path) == saved["region"].tolist()


@pytest.mark.parametrize("is_fresh", [True, False])
def test_the_page_agrees_with_python_on_bins_and_with_many_examples(write_page, open_page, tmp_path, is_fresh):
    adata = as_adata(simulate_slide(square_lattice(96, 96), n_regions=3, n_genes=60, depth=40))
    page = open_page(write_page(adata))
    assert page.evaluate("JSON.parse(payload.textContent).brush.shape[0]") < adata.n_obs / 3
    if is_fresh:
        press(page, "Start from nothing")
    page.fill("#brush-size", "40")
    for name, points in STROKES.items():
        paint(page, name, [*points, *[(x - 0.1, y) for x, y in points]])
    saved = read_tsv(path := downloaded(page, "#download", tmp_path))
    assert saved["example"].count() > 4 * 250
    assert in_python(adata, path) == saved["region"].tolist()


def test_it_says_how_often_a_stroke_is_foretold_and_takes_keys(write_page, open_page):
    page = open_page(write_page(nested_slide()[0]))
    from_nothing(page)
    paint(page, "Right", [(0.65, 0.8)])
    page.wait_for_selector("#trust:has-text('2 of 2 strokes')")
    paint(page, "Upper", [(0.66, 0.15)])  # which is on the right
    page.wait_for_selector("#trust:has-text('of 4 strokes')")
    assert "4 of 4" not in page.inner_text("#trust")
    page.select_option("#layer", label="Where to paint next")
    assert "least sure" in settle(page).inner_text("#answer")
    page.fill("#brush-name", "Middle")
    for key in ("Space", "ArrowDown", "Space", "Enter"):
        page.press("#map", key)
    assert "Middle" in titles(page)


def test_the_editor_fits_a_laptop(write_page, open_page):
    page = open_page(write_page(nested_slide()[0]), viewport={"width": 1366, "height": 650})
    show(page, "Hidden")
    choose(page, "1")
    page.evaluate("explorer.scrollIntoView()")
    for part in ("#feature", ".scale", "#new-name", "#merge-with", "#stroke", "#undo"):
        box = page.locator(part).bounding_box()
        assert 0 <= box["y"] <= 650 - box["height"]
        assert page.evaluate(
            "([x, y, part]) => !!document.elementFromPoint(x, y).closest(part)", [box["x"] + 5, box["y"] + 5, part]
        )


@pytest.mark.slow
def test_a_rerun_gives_the_painted_map_its_markers_and_more_painting(write_page, open_page, tmp_path):
    (adata := nested_slide()[0]).write_h5ad(tmp_path / "a.h5ad")
    page = open_page(write_page(adata))
    sizes, path = from_nothing(page), downloaded(page, "#download", tmp_path)
    snakemake(tmp_path, samples=write_sheet(tmp_path / "s.tsv", {"sample": "a", "path": "a.h5ad", "examples": path}))
    page = open_page(tmp_path / "results/samples/a/report.html")
    assert titles(page) == sizes
    assert "Markers: g" in choose(page, "Right")
    assert "extended from" in page.inner_text("#methods")
    assert set(paint(page, "", STROKES["Lower"], "erase")) == {"Upper", "Right"}
