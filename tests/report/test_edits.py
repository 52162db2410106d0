"""No edit, name or lassoed spot is lost."""

import numpy as np
import pytest
import shapely
from helpers import choose, downloaded, draw_around, draw_through, legend, press, settle, titles

import regionwise as rw

FULL = "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError'); }"
FORBIDDEN = (
    "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no', 'SecurityError'); } })"
)


def rename(page, key, name):
    if page.get_attribute(f"#legend [data-key='{key}']", "aria-current") != "true":
        choose(page, key)
    page.fill("#new-name", name)
    return press(page, "Rename")


def second_tab(page):
    with page.expect_popup() as opening:
        page.evaluate("void open(location.href.split('#')[0])")
    opening.value.wait_for_selector("#legend button")
    return settle(opening.value)


def keys_become(page, *keys):
    read = "[...document.querySelectorAll('#legend button')].map((e) => e.dataset.key).join()"
    page.wait_for_selector(f"#legend [data-key='{keys[0]}']")
    page.wait_for_selector(f"#legend [data-key='{keys[-1]}']")
    assert settle(page).evaluate(read) == ",".join(keys)


def read_back(page, slide, folder):
    adata = rw.preprocess(slide)
    rw.assign_regions(adata, downloaded(page, "#download", folder))
    return adata.obs["region"].value_counts().to_dict()


def test_two_tabs_keep_each_others_edits_through_undo_discard_and_a_reload(report):
    first = report()
    second = second_tab(first)
    choose(second, "2")
    second.fill("#new-name", "Right")
    rename(first, "1", "Left")
    keys_become(second, "Left", "2")
    press(second, "Rename")
    keys_become(first, "Left", "Right")
    assert first.inner_text("#answer").startswith("In another tab: Renamed “2: ")
    for command, back in (("Undo", "Redo"), ("Discard edits", "Undo")):
        assert list(press(first, command)) == ["1", "Right"]
        keys_become(second, "1", "Right")
        assert list(press(first, back)) == ["Left", "Right"]
    for page in (first, second):
        page.reload()
        keys_become(page, "Left", "Right")


def test_an_edit_that_another_tab_builds_on_is_not_undone(report):
    first = report()
    second = second_tab(first)
    draw_around(first, 0.3, 0.4, 0.4, 0.6)
    rename(second, "New", "Duct")
    keys_become(first, "1", "2", "Duct")
    assert list(press(first, "Undo")) == ["1", "2", "Duct"]
    assert "another tab builds on this" in first.inner_text("#answer")


def test_a_tab_that_missed_an_edit_does_not_write_over_it(report):
    first = report()
    first.add_init_script(
        "for (const e of ['storage', 'focus']) addEventListener(e, (e) => e.stopImmediatePropagation())"
    )
    first.reload()
    second = second_tab(settle(first))
    rename(second, "2", "Right")
    assert list(legend(first)) == ["1", "2"]
    assert list(rename(first, "1", "Left")) == ["Left", "Right"]


@pytest.mark.parametrize("storage", [FULL, FORBIDDEN], ids=["full", "forbidden"])
def test_edits_that_storage_refuses_are_announced_and_outlast_a_reload(report, tmp_path, storage):
    page = report()
    page.add_init_script(storage)
    page.reload()
    rename(settle(page), "1", "Left")
    assert page.is_visible("#not-kept")
    is_leaving_free = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert not page.evaluate(is_leaving_free)
    downloaded(page, "#download", tmp_path)
    assert page.evaluate(is_leaving_free)
    page.reload()
    assert list(legend(page)) == ["Left", "2"]
    assert page.is_visible("#not-kept")


def test_edits_outlast_a_report_that_is_written_again(slide, write_page, open_page, tmp_path):
    page = open_page(write_page(slide, 2))
    rename(page, "1", "Left")
    draw_around(page, 0.3, 0.4, 0.4, 0.6)
    edited, file = titles(page), downloaded(page, "#download", tmp_path)

    del slide.obs["label"]
    write_page(slide, 2)
    page.reload()
    assert titles(page) == edited

    write_page(slide, file)
    page.reload()
    assert (titles(page), page.is_hidden("#earlier")) == (edited, True)

    write_page(slide[:0:-1].copy(), "stripe")  # other regions, of spots in another order and one fewer
    page.reload()
    press(settle(page), "Show those edits")
    assert titles(page) == edited | {"Left": edited["Left"] - 1}
    assert rename(page, "New", "Duct")["Duct"] == edited["New"]


def turns(start, end, radius=0.2):
    angles = 2 * np.pi * np.linspace(start, end, round(12 * abs(end - start)) + 1)
    return [(0.5 + 0.7 * radius * np.cos(angle), 0.5 + radius * np.sin(angle)) for angle in angles]


def test_a_lasso_keeps_every_spot_inside_however_it_crosses_itself(report):
    page, sizes = report(), []
    ways = turns(0, 1), turns(0, 1.25), turns(0, 2), turns(0, 1) + turns(1, 0, 0.19), turns(0, 1) + turns(1, 0, 0.1)
    for points in ways:
        draw_through(page, [points[0], *points])
        sizes.append(legend(page)["New"])
        press(page, "Undo")
    assert sizes[0] > 100
    assert sizes == [sizes[0]] * len(ways)


def test_a_lasso_holds_what_shapely_says_that_it_encloses(report, slide):

    page, xy = report(), slide.obsm["spatial"]
    held = "async (polygon) => [...(await import('outline')).inside(polygon)]"
    for polygon in np.random.default_rng(0).uniform(-2, 30, (10, 9, 2)):
        stroke = shapely.LinearRing(polygon)
        faces = shapely.union_all(shapely.polygonize(shapely.node(stroke).geoms).geoms)
        is_clear = shapely.distance(faces.boundary, shapely.points(xy)) > 1e-3
        found = np.array(page.evaluate(held, polygon.tolist()), bool)
        assert (found == shapely.contains_xy(faces, xy))[is_clear].mean() > 0.998


@pytest.mark.parametrize("y_up", [False, True])
def test_a_lasso_that_overshoots_on_tiles_is_read_back_whole(slide, write_page, open_page, tmp_path, monkeypatch, y_up):
    monkeypatch.setattr("regionwise.report.places._MOST_PLACES", 0)
    monkeypatch.setattr("regionwise.report.places._MOST_TILES", 300)
    slide.uns["regionwise"]["y_up"] = y_up
    page, sizes = open_page(write_page(slide, "label")), []
    for end in (1, 2):
        points = [(across, down - 0.24) for across, down in turns(0, end)]
        draw_through(page, [points[0], *points])
        sizes.append(legend(page)["New" if end == 1 else "New (2)"])
    adata = rw.preprocess(slide)
    rw.assign_regions(adata, downloaded(page, "#download", tmp_path))
    heights = adata.obsm["spatial"][adata.obs["region"] == "New (2)", 1]
    assert len(heights) == sizes[0] == sizes[1] > 50
    assert (heights.mean() > 13) == y_up


def test_names_outlast_edits_and_are_read_back_as_they_were_seen(report, slide, tmp_path):
    page = report()
    left, right = titles(page)
    assert read_back(page, slide, tmp_path) == titles(page)
    rename(page, "1", "Left")
    whole = titles(page)
    draw_around(page, 0.3, 0.4, 0.7, 0.6)
    assert list(titles(page)) == ["Left", right, "New"]

    for key in ("1", "2"):
        page.select_option("#cut", label="Regions")
        choose(settle(page), key)
        press(page, "Add to my edits")
    assert titles(page) == whole
    assert "It took all the spots of “New”" in page.inner_text("#answer")

    choose(page, "Left")
    assert list(press(page, "Split along the tree"))[:3] == ["2", "Left (1a)", "Left (1b)"]
    choose(page, "2")
    page.select_option("#merge-with", "Left (1a)")
    assert "Left (1a)" in press(page, "Merge")
    assert page.inner_text("#answer").startswith(f"Merged “{right}” into “Left (1a)”.")
    rename(page, "Left (1a)", "NA")
    rename(page, "Left (1b)", 'Rim, "ü"; 010')
    assert read_back(page, slide, tmp_path) == titles(page)
    assert left not in titles(page)


def test_a_name_that_is_in_use_merges_only_when_asked_to(report):
    page = report()
    before = rename(page, "1", "Left")
    for name in ("Left", "left"):
        assert rename(page, "2", name) == before
        assert page.inner_text("#name-refused").startswith("There is a region “Left” already.")
    assert press(page, "merge the two") == {"Left": 900}


def test_a_region_of_another_map_is_added_under_a_name_that_says_so(report):
    page = report("image")
    rename(page, "1", "Top")
    page.select_option("#cut", label="As 3 regions")
    size = legend(page)["3"]
    choose(page, "3")
    assert press(page, "Add to my edits")["3 of 3"] == size
