"""The main path in Firefox. Playwright drives only its own build of it, so this uses Selenium."""

import shutil

import anndata
import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.support.ui import Select, WebDriverWait

from regionwise.io.tsv import read_tsv


@pytest.fixture
def firefox(tmp_path):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("needs firefox and geckodriver on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    for argument in ("-headless", "--width=1280", "--height=1100"):
        options.add_argument(argument)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        problems = []
        browser.script.add_javascript_error_handler(problems.append)
        browser.script.add_console_message_handler(problems.append)
        yield browser
        assert (
            browser.execute_script(
                "return performance.getEntriesByType('resource').filter((e) => /^http/.test(e.name))"
            )
            == []
        )
    assert problems == []


def test_a_gene_is_shown_and_a_region_is_drawn_kept_and_downloaded(reports, firefox, tmp_path):
    def find(selector, text=""):
        def is_ready(_):
            found = firefox.find_elements("css selector", f"body:has([aria-busy=false]) {selector}")
            return found and text in found[0].text and found[0]

        return WebDriverWait(firefox, 15, 0.05).until(is_ready)

    adata = anndata.read_h5ad(reports / "samples/slide/result.h5ad")
    firefox.get((reports / "samples/slide/report.html").as_uri())
    find("#feature").send_keys("even", webdriver.Keys.ENTER)
    find("#answer", "not a marker")
    webdriver.ActionChains(firefox).move_to_element_with_offset(find("#map"), -200, 0).perform()
    spot, _, *values, _ = find("#tooltip", "denoised").text.splitlines()
    stored = [np.log2(adata[spot, "Even"].to_df(layer).iloc[0, 0] + 1) for layer in ("cpm", "imputed")]
    assert [float(line.split()[2]) for line in values] == pytest.approx(stored, abs=0.0051)
    firefox.back()
    Select(find("#cut")).select_by_visible_text("Subregions, level 1")
    find("#legend [data-key='1a']").click()
    find("#details", "Markers within 1")

    find("#lasso").click()
    stroke = webdriver.ActionChains(firefox, 20).move_to_element(find("#map")).click_and_hold()
    for step in ((5, 0), (90, 0), (0, 90), (-90, 0)):
        stroke.move_by_offset(*step)
    stroke.release().perform()
    find("#details h3", "New")
    firefox.refresh()
    size = int(find("#legend [data-key=New] .note").text)
    for button, file in (("#download", "slide_regions.tsv"), ("#save", "slide_Your_edits.png")):
        find(button).click()
        WebDriverWait(firefox, 15, 0.05).until(lambda _, path=tmp_path / file: path.exists() and path.stat().st_size)
    assert (read_tsv(tmp_path / "slide_regions.tsv")["region"] == "New").sum() == size > 10
