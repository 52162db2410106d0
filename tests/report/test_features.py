import base64
import re
import zlib

import anndata
import numpy as np
import pytest
from helpers import downloaded, draw_around, record_writing, settle, show, titles, tooltip_at
from PIL import Image

import regionwise as rw
from regionwise.analyses.findings import Findings
from regionwise.io.tsv import read_tsv
from regionwise.report.explorer import write_explorer
from regionwise.report.packing import Pack
from regionwise.runner.loading import load
from regionwise.stored import model as stored_model

POINTS = [(across, down) for across in (0.1, 0.2, 0.3, 0.4) for down in (0.4, 0.5, 0.6)]


def assert_values_agree(page, adata, feature, layers, shown):
    """To the four digits that the tooltip has."""
    tips = [lines for point in POINTS if (lines := tooltip_at(page, *point))]
    assert len(tips) >= 6
    for spot, region, *lines in tips:
        assert region.startswith(f"Region {adata.obs.at[spot, 'region']}")
        values = [float(re.search(r": ([-\d.e]+) ", line)[1]) for line in lines[: len(layers)]]
        expected = [shown(float(adata[spot, feature].to_df(layer).iloc[0, 0])) for layer in layers]
        assert values == [
            pytest.approx(value, abs=0.51 * 10 ** (np.floor(np.log10(value or 1)) - 3)) for value in expected
        ]


def test_any_gene_shows_the_stored_values(reports, report):
    adata, page = anndata.read_h5ad(reports / "samples/slide/result.h5ad"), report()
    for gene in ["Hidden", "Even", *adata.var_names[::200]]:
        show(page, gene.upper())
        assert page.url.endswith(f"#show={gene}")
        assert_values_agree(page, adata, gene, ["cpm", "imputed"], lambda cpm: np.log2(cpm + 1))
    spot, _, measured, _, confidence = tooltip_at(page, 0.2, 0.5)
    assert f"from {adata[spot, gene].X.sum():.0f} count" in measured
    assert confidence == f"Confidence: {adata.obs.at[spot, 'confidence']:.2f}"


def test_an_ion_is_found_by_its_rounded_mass(reports, report):
    page = report("image")
    assert show(page, "m/z 496.34").startswith("m/z 496.339 is a marker of region 1")
    adata = anndata.read_h5ad(reports / "samples/image/result.h5ad")
    assert_values_agree(page, adata, "496.339", ["cpm", "smoothed"], lambda cpm: cpm / 1e4)
    assert show(page, "496,6") == "No ion of this sample is listed at m/z 496,6. The nearest is 496.339."
    for table in ("markers", "identities"):
        page.fill(f"#{table}-search", "m/z 496.34")
        assert settle(page).locator(f"#{table} tbody button", has_text="496.339").count() == 1
    assert "LPC 16:0" in page.inner_text("#identities")


def test_not_measured_and_not_a_marker_are_different_answers(report):
    page = report()
    answers = {
        "Even": "Even was measured, but is not a marker of any region.",
        "Rare": "Rare was measured, but quality control left it out of the analysis.",
        "Nowhere1": "No gene of this sample has the name “Nowhere1”.",
    }
    for gene, answer in answers.items():
        assert show(page, gene) == answer
        assert (gene in "".join(tooltip_at(page, 0.3, 0.5))) == (gene != "Nowhere1")
        page.fill("#markers-search", gene)
        assert settle(page).inner_text("#markers-count").endswith(answer)
    assert page.inner_text("#absent").endswith(": Nowhere1.")


def test_tables_go_on_to_their_last_row_and_their_genes_lead_to_the_map(reports, report):
    page, seen = report(), []
    markers = read_tsv(reports / "samples/slide/markers.tsv").query("marker")
    while seen.extend(page.locator("#markers td:nth-child(2)").all_inner_texts()) or page.is_enabled("#markers-on"):
        page.click("#markers-on")
    assert seen == list(markers["feature"])
    assert (
        page.inner_text("#markers tbody tr:last-child td:nth-child(3)") == f"{markers['log2_fold_change'].iloc[-1]:.3g}"
    )
    page.click("#markers tbody tr:last-child td:nth-child(2) button")
    assert settle(page).input_value("#feature") == seen[-1]

    genes = read_tsv(reports / "samples/slide/enrichment.tsv")["genes"][0].split(";")
    assert len(genes) > 60
    page.fill("#enrichment-search", genes[-1])
    page.locator("#enrichment").get_by_role("button", name=genes[-1], exact=True).click()
    assert settle(page).url.endswith(f"show={genes[-1]}")


def test_the_address_holds_the_view(report):
    page = report("slide", "#show=Hidden&as=denoised")
    assert [line.split(":")[0] for line in tooltip_at(page, 0.5, 0.5)[2:-1]] == ["Hidden, denoised"]
    page.click("#zoom-in")
    page.wait_for_url(re.compile("at="))
    before = tooltip_at(page, 0.3, 0.3)
    assert tooltip_at(report("slide", "#" + page.url.partition("#")[2]), 0.3, 0.3) == before
    show(page, "Even")
    page.go_back()
    assert tooltip_at(settle(page), 0.3, 0.3) == before
    page.go_forward()
    assert settle(page).input_value("#feature") == "Even"


def test_a_saved_picture_has_the_title_the_map_the_scale_and_the_legend(report, tmp_path):
    page = report()
    record_writing(page)
    pixels = np.asarray(Image.open(downloaded(page, "#save", tmp_path)).convert("RGB"))
    names = [entry.splitlines()[0] for entry in page.locator("#legend .entry").all_inner_texts()]
    assert {"slide: Regions", "Data: slide.h5ad", "500 µm", *names} <= set(page.evaluate("written"))
    is_blue = (pixels == (0x00, 0x72, 0xB2)).all(axis=2)
    assert pixels.shape[1] >= 2400
    assert is_blue[:, :1800].mean() > 0.1
    assert is_blue[:, 1800:].any()


@pytest.fixture
def rewritten(reports, tmp_path, open_page):
    """The slide's page once more, for tests that lower a limit."""

    def page():
        folder, work = reports / "samples/slide", reports / "work/slide"
        tables = {path.stem: read_tsv(path) for path in folder.glob("*.tsv")}
        adata = load({"prepared": work / "prepared.h5ad", "sidecars": sorted(work.glob("*.h5"))})
        findings = Findings(adata, tables, {"figures": {"features": ["Even"]}, "seed": 0})
        findings.adata.uns["regionwise"] |= {"versions": {}}
        figures = {name: folder / f"figures/{name}.png" for name in findings.pipeline.figures}
        write_explorer(findings, "slide", "a", figures, stored_model.load(findings.adata), tmp_path / "report.html")
        return open_page(tmp_path / "report.html"), findings.adata

    return page


def test_a_page_that_cannot_hold_every_gene_says_so(reports, rewritten, monkeypatch):
    for name, value in {
        "explorer._MOST_BYTES": 0,
        "explorer._LEAST_ROOM": 60_000,
        "feature_values._MOST_FACTORS": 0,
    }.items():
        monkeypatch.setattr(f"regionwise.report.{name}", value)
    page, adata = rewritten()
    held, smoothed = map(
        int, re.search(r"holds (\d+) of the 599 genes.* for (\d+)", page.inner_text("#left-out")).groups()
    )
    assert 5 < smoothed < held < 200
    show(page, "Even")
    adata = anndata.read_h5ad(reports / "samples/slide/result.h5ad")
    assert_values_agree(page, adata, "Even", ["cpm", "imputed"], lambda cpm: np.log2(cpm + 1))
    weakest = read_tsv(reports / "samples/slide/spatial_features.tsv").query("feature != 'Even'")["feature"].iloc[-1]
    assert "left out of this page" in show(page, weakest)


def test_a_slide_in_tiles_pools_its_values_and_exports_outlines(rewritten, monkeypatch, tmp_path):
    monkeypatch.setattr("regionwise.report.places._MOST_PLACES", 0)
    monkeypatch.setattr("regionwise.report.places._MOST_TILES", 300)
    page, adata = rewritten()
    before = adata.obs["region"].astype(str).map({title.split(":")[0]: title for title in titles(page)})
    draw_around(page, 0.3, 0.4, 0.4, 0.6)
    drawn = int(page.inner_text("#details p").split()[0])
    rw.assign_regions(adata, downloaded(page, "#download", tmp_path))
    after = adata.obs["region"].astype(str)
    assert ((after == "New").sum(), (after == "unassigned").sum()) == (drawn, 0)
    assert (after == before)[after != "New"].mean() > 0.95
    show(page, "Even")
    place, _, measured, *_ = tooltip_at(page, 0.2, 0.5)
    assert float(measured.split()[2]) == pytest.approx(np.log2(1e6 / 500), abs=1)
    assert 2 <= int(place.split()[0]) <= 6


def test_packed_text_is_ascii85_and_cannot_end_a_script():
    pack, values = Pack(), np.random.default_rng(0).integers(0, 256, 5_000)
    _, _, length = pack.whole(values)
    words = np.frombuffer(base64.a85decode(pack.blobs[0].replace("~", "<")), ">u4")
    assert "<" not in pack.blobs[0]
    assert list(zlib.decompress(words.astype("<u4").tobytes()[:length])) == list(values)
