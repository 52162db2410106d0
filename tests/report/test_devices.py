import numpy as np
import pytest
from helpers import on_map, settle, tooltip_at

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}


def view(page):
    """The middle and the zoom, once the address has them."""
    page.wait_for_timeout(400)
    return [float(number) for number in page.url.partition("at=")[2].split("&")[0].split(",") if number] or [
        0.5,
        0.5,
        1,
    ]


def touch(page, *paths):
    """Each finger goes through its points."""
    device = page.context.new_cdp_session(page)
    steps = np.linspace(0, len(paths[0]) - 1, 8 * len(paths[0]))
    for i, step in enumerate(steps):
        places = [[np.interp(step, np.arange(len(path)), axis) for axis in np.transpose(path)] for path in paths]
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        device.send("Input.dispatchTouchEvent", {"type": "touchMove" if i else "touchStart", "touchPoints": points})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_wheel_scrolls_the_page_and_zooms_only_with_ctrl_and_within_limits(report):
    page = report()
    page.mouse.move(*on_map(page, 0.5, 0.5))
    page.mouse.wheel(0, 60)
    assert (view(page), page.evaluate("scrollY")) == ([0.5, 0.5, 1], 60)
    page.keyboard.down("Control")
    for turn, limit in ((-100, 29.5 / 6), (100, 0.5)):
        for _ in range(15):
            page.mouse.wheel(0, turn)
        assert view(page)[2] == pytest.approx(limit, rel=1e-3)
    assert page.evaluate("scrollY") == 60


def test_a_drag_moves_the_map_and_a_resize_keeps_the_view(report):
    page = report()
    page.click("#zoom-in")
    spot = tooltip_at(page, 0.4, 0.45)[0]
    page.mouse.down()
    page.mouse.move(*on_map(page, 0.5, 0.5), steps=5)
    page.mouse.up()
    assert tooltip_at(page, 0.5, 0.5)[0] == spot

    def in_the_middle():
        settle(page).press("#map", "Enter")
        return page.wait_for_selector("#tooltip").inner_text(), view(page), page.get_attribute("#map", "width")

    before = in_the_middle()
    page.set_viewport_size({"width": 1000, "height": 700})
    after = in_the_middle()
    assert (after[:2], after[1][2]) == (before[:2], 1.5)
    assert after[2] != before[2]


def test_the_tooltip_stays_on_the_map(report):
    page = report("slide", "#show=Hidden&at=0.5,0.5,4")
    assert tooltip_at(page, 0.99, 0.98)
    tip, frame = (page.locator(name).bounding_box() for name in ("#tooltip", "#map"))
    assert tip["x"] + tip["width"] <= frame["x"] + frame["width"]
    assert tip["y"] + tip["height"] <= frame["y"] + frame["height"]


def test_the_keyboard_reaches_moves_and_chooses(report):
    page = report()
    page.focus("#cut")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "map"
    for key in ["+", *["ArrowRight"] * 10, "Enter"]:
        page.keyboard.press(key)
    across, down, zoom = view(page)
    assert (across > 0.65, down, zoom) == (True, 0.5, 1.5)
    assert page.inner_text("#details").startswith("2: ")
    assert "Region 2" in page.inner_text("#tooltip")
    page.keyboard.press("0")
    assert view(page) == [0.5, 0.5, 1]


def test_on_a_phone_a_tap_chooses_a_pinch_zooms_and_a_swipe_scrolls(report):
    page = report(**PHONE)
    page.touchscreen.tap(*on_map(page, 0.25, 0.5))
    page.wait_for_selector("#details h3:has-text('1: ')")
    assert "Region 1" in page.wait_for_selector("#tooltip").inner_text()
    touch(page, *([on_map(page, 0.5 + side * gap, 0.5) for gap in (0.1, 0.2)] for side in (-1, 1)))
    assert view(page)[2] == pytest.approx(2, rel=0.1)
    assert page.evaluate("visualViewport.scale") == 1
    zoomed, top = view(page), page.evaluate("scrollY")
    touch(page, [on_map(page, 0.5, 0.8), on_map(page, 0.5, 0.2)])
    assert view(page) == zoomed
    assert page.evaluate("scrollY") > top + 100


def test_on_a_phone_a_finger_draws_a_region(report):
    page = report(**PHONE)
    page.tap("#lasso")
    touch(page, [on_map(page, *corner) for corner in ((0.2, 0.4), (0.4, 0.4), (0.4, 0.6), (0.2, 0.6))])
    assert page.wait_for_selector("#details h3").inner_text() == "New"


@pytest.mark.parametrize(
    "path", ["index.html", "joint/report.html", "samples/slide/report.html", "samples/image/report.html"]
)
def test_nothing_runs_off_a_phones_screen(reports, open_page, path):
    page = open_page(reports / path, **PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((part) => part.open = true)")
    assert page.evaluate("[document.documentElement.scrollWidth, innerWidth]") == [390, 390]


@pytest.mark.parametrize("device", [{}, PHONE])
def test_a_long_legend_does_not_cover_the_tissue(report, device):
    page = report("stripes", **device)
    assert page.locator("#legend button").count() == 20
    legend, frame = (page.locator(name).bounding_box() for name in ("#legend", "#map"))
    assert legend["x"] >= frame["x"] + frame["width"] or legend["y"] >= frame["y"] + frame["height"]
    page.click("#legend [data-key='20']")
    assert settle(page).inner_text("#details").startswith("20")


def test_print_keeps_the_maps_shape_and_the_legends_colours(report):
    page = report()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 600, "height": 900})
    box, (width, height) = settle(page).locator("#map").bounding_box(), page.evaluate("[map.width, map.height]")
    assert box["width"] <= 600
    assert box["width"] / box["height"] == pytest.approx(width / height, rel=0.01)
    assert page.locator("#legend .swatch").first.evaluate("(e) => getComputedStyle(e).printColorAdjust") == "exact"
