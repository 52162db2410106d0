"""Builders and runners that several test files share."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

import regionwise as rw
from regionwise.simulate.slides import (
    draw_counts,
    gene_programmes,
    hexagonal_lattice,
    simulate_slide,
    square_lattice,
    uneven_depth,
)

ROOT = Path(__file__).parents[1]

# Each section's study, file and labels.
LABELLED_SETS = {
    **{name: ("HER2ST", f"her2st/{name}.tsv.gz", f"her2st/{name}_labels.tsv") for name in ("A1", "B1", "E1", "H1")},
    "151510": ("DLPFC", "dlpfc/151510_500_genes.h5ad", None),
    **{name: ("DLPFC", f"dlpfc/{name}_5000_genes.h5ad", None) for name in ("151673", "151675")},
    "bz5": ("bz5", "starmap/bz5.h5ad", None),
    "bulb": ("bulb", "olfactory_bulb/olfactory_bulb.h5ad", None),
    "visual_cortex": ("visual_cortex", "starmap/visual_cortex.h5ad", None),
    **{name: ("BaristaSeq", f"baristaseq_cortex/{name}.h5ad", None) for name in ("slice1", "slice2")},
    "bregma": ("MERFISH", "merfish_hypothalamus/bregma-0.09.h5ad", None),
    "osmfish": ("osmFISH", "osmfish_cortex/sscortex.h5ad", None),
}


def read_labelled(data, name):
    _, path, labels = LABELLED_SETS[name]
    return rw.read(data / path, labels=labels and data / labels)


def as_adata(slide):
    adata = AnnData(slide.counts, obsm={"spatial": slide.coordinates})
    adata.var_names = [f"g{gene}" for gene in range(adata.n_vars)]
    adata.obs["truth"] = slide.labels
    return adata


def as_image(values, columns):
    """An image of that many columns, with ions from m/z 400 up."""
    adata = AnnData(values, obsm={"spatial": square_lattice(len(values) // columns, columns)})
    adata.var_names = [f"{400 + ion:.1f}" for ion in range(adata.n_vars)]
    adata.uns["regionwise"] = {"modality": "msi"}
    return adata


def nested_slide():
    """Left and right differ much, and the upper left a little from the lower. `Hidden` alone marks the middle."""
    rng, xy = np.random.default_rng(0), hexagonal_lattice(30, 30)
    coarse, fine = gene_programmes(600, 2, rng, 6, 0.15), gene_programmes(600, 2, rng, 2, 0.03)
    shares = coarse.shares[[0, 0, 1]] * np.vstack([np.where(fine.marks == part, 2, 1) for part in (0, 1, 2)])
    labels = np.where(xy[:, 0] > 17, 2, xy[:, 1] > 13)
    counts = draw_counts(
        np.eye(3)[labels], shares / shares.sum(axis=1, keepdims=True), uneven_depth(xy, 3000, rng), rng
    )
    values, flat = counts.toarray(), np.flatnonzero((coarse.marks < 0) & (fine.marks < 0))
    values[:, flat[0]] = rng.poisson(np.where(np.abs(xy - [8, 13]).max(axis=1) < 3, 6, 0.5))
    values[:, flat[1]], values[:, flat[2]] = np.arange(len(xy)) < 3, rng.poisson(values.sum(axis=1) / 500)
    names = np.array([f"g{gene}" for gene in range(600)], object)
    names[flat[:3]] = "Hidden", "Rare", "Even"
    adata = AnnData(values, var=pd.DataFrame(index=names), obsm={"spatial": xy})
    adata.obs["label"] = np.array(["upper", "lower", "right"])[labels]
    adata.obs["stripe"] = (xy[:, 0] // 1.5).astype(int) + 1
    return adata, names[coarse.marks == 0]


def small_table(side=12, n_genes=60, seed=0):
    """Counts of two regions, with ids such as `3x7`."""
    slide = simulate_slide(square_lattice(side, side), n_regions=2, n_genes=n_genes, depth=2000, seed=seed)
    ids = [f"{x:.0f}x{y:.0f}" for x, y in slide.coordinates]
    return pd.DataFrame(slide.counts.toarray().astype(int), ids, [f"g{gene}" for gene in range(n_genes)])


def copy_project(root):
    for folder in ("src", "workflow", "scripts", "envs", "config", "resources", "profiles", "docs"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("Snakefile", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, root)
    return root


def write_sheet(path, *rows):
    pd.DataFrame(rows).to_csv(path, sep="\t", index=False)
    return path


@dataclass
class Run:
    code: int
    output: str

    @property
    def jobs(self):
        """How many jobs of each rule ran, or would run."""
        names = re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):$", self.output, re.MULTILINE)
        return Counter(name for name in names if name not in ("all", "default"))

    @property
    def messages(self):
        return re.findall(r"^regionwise: (.*)$", self.output, re.MULTILINE)


def snakemake(folder, *arguments, check=True, root=ROOT, configfile=None, **config):
    command = [sys.executable, "-m", "snakemake", *map(str, arguments), "--cores", "2"]
    command += ["--snakefile", str(root / "Snakefile"), "--directory", str(folder)]
    if configfile:
        command += ["--configfile", str(root / "config" / configfile)]
    if config:
        values = {k: json.dumps(v, default=str) if isinstance(v, dict | list) else v for k, v in config.items()}
        command += ["--config", *(f"{key}={value}" for key, value in values.items())]
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert not check or done.returncode == 0, done.stdout[-4000:]
    return Run(done.returncode, done.stdout)


def settle(page):
    """Wait until a report has drawn what was last asked of it."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


def on_map(page, across, down):
    """The point at these shares of the map's width and height."""
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def tooltip_at(page, across, down):
    page.mouse.move(*on_map(page, across, down))
    return settle(page).inner_text("#tooltip").splitlines() if settle(page).is_visible("#tooltip") else []


def draw_through(page, points):
    """A lasso, through these shares of the map's width and height."""
    page.click("#lasso")
    (left, top), (right, bottom) = on_map(page, 0, 0), on_map(page, 1, 1)
    for i, (across, down) in enumerate(points):
        page.mouse.move(left + across * (right - left), top + down * (bottom - top))
        if i == 0:
            page.mouse.down()
    page.mouse.up()
    page.wait_for_selector("#answer:has-text('Drew')")
    settle(page)


def draw_around(page, left, top, right, bottom):
    draw_through(page, [(left + 1e-3, top), (left, top), (right, top), (right, bottom), (left, bottom)])


def _entries(page, name):
    read = f"(all) => all.map((e) => [{name}, e.lastChild.textContent])"
    entries = settle(page).locator("#legend button").evaluate_all(read)
    return {key: int(size.replace(",", "")) for key, size in entries}


def legend(page):
    """Each region's key and size."""
    return _entries(page, "e.dataset.key")


def titles(page):
    """Each region's name, as the legend has it, and size."""
    return _entries(page, "e.childNodes[1].textContent")


def choose(page, key):
    page.click(f"#legend [data-key='{key}']")
    return settle(page).inner_text("#details")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return legend(page)


def show(page, text):
    page.fill("#feature", text)
    page.press("#feature", "Enter")
    return settle(page).inner_text("#answer")


def record_writing(page):
    """From now on, `written` lists every text that is drawn on a canvas."""
    page.evaluate("""() => {
        const { prototype } = CanvasRenderingContext2D, write = prototype.fillText;
        window.written = [];
        prototype.fillText = function (text, ...place) { written.push(text); write.call(this, text, ...place); };
    }""")


def downloaded(page, button, folder):
    with page.expect_download() as waiting:
        page.click(button)
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path
