# The tables and samples behind each of the papers' figures.

PAPERS = SETTINGS["papers"]


def paper_sample(figure, role="sample", modality="st"):
    """The sample that a figure's setting names, or else the sheet's first."""
    setting = f"papers.{figure}.{role}"
    if role != "sample" and not PAPERS[figure][role]:
        sys.exit(f"regionwise: {figure} needs the setting {setting}, a sample's name")
    names = named_samples([PAPERS[figure][role] or "*"], setting, modality)
    if not names:
        stop([f"{figure} needs a sample of the modality {modality}"])
    return names[0]


def pooled_samples(figure):
    return named_samples(PAPERS[figure]["samples"], f"papers.{figure}.samples")


def per_sample(figure, table):
    return [f"results/benchmarks/{sample}/{table}.tsv" for sample in pooled_samples(figure)]


def mist_fig2_tables():
    sample = paper_sample("mist_fig2")
    return tables_of(sample, "regions", "outlines", "markers", "enrichment") | {
        "shown": f"results/work/{sample}/marker.h5ad",
        "scores": per_sample("mist_fig2", "regions"),
    }


def mist_fig3_tables():
    return {
        "holdout": per_sample("mist_fig3", "holdout"),
        "details": per_sample("mist_fig3", "holdout_details"),
        "sparsity": "results/paper/holdout_by_sparsity.tsv",
        "example": f"results/work/{paper_sample('mist_fig3')}/holdout_example.tsv",
    }


PAPER_TABLES = {
    "mist_fig2": mist_fig2_tables,
    "mist_fig3": mist_fig3_tables,
    "mist_fig4": lambda: {name: f"results/paper/cortex_{name}.tsv" for name in ("umap", "tests", "examples")},
    "mist_fig5": lambda: {name: f"results/paper/pair_{name}.tsv" for name in ("values", "correlations")},
    "msi_fig1": lambda: example_tables("variogram", "fields"),
    "msi_fig3": lambda: tables_of(image_of("msi_image"), "shown", "variograms")
    | example_tables("strips", "strip_variograms"),
    "msi_figs2": lambda: example_tables("strips"),
    **{figure: lambda: {"medians": "results/simulation/medians.tsv"} for figure in STUDY_FIGURES},
    **{figure: partial(image_tables, figure) for figure in IMAGE_FIGURES},
}
DRAWN_BY = {
    "msi_fig1": "msi_variogram",
    "msi_fig3": "msi_properties",
    "msi_figs2": "msi_densities",
    **dict.fromkeys(STUDY_FIGURES, "msi_study"),
    **dict.fromkeys(IMAGE_FIGURES, "msi_maps"),
}


def figure_module(wildcards):
    return f"regionwise.plot.papers.{DRAWN_BY.get(wildcards.figure, wildcards.figure)}"


def figure_samples(figure):
    """The samples that a figure is drawn from, its example first."""
    if figure in IMAGE_FIGURES or figure == "msi_fig3":
        return [image_of(IMAGE_FIGURES[figure][0] if figure in IMAGE_FIGURES else "msi_image")]
    if figure.startswith("msi"):
        return []
    if figure == "mist_fig4":
        return [paper_sample(figure, role) for role in ("control", "disease")]
    pooled = pooled_samples(figure) if "samples" in PAPERS[figure] else []
    return list(dict.fromkeys([paper_sample(figure), *pooled]))


def figure_data(wildcards):
    samples = figure_samples(wildcards.figure)
    if not samples:
        return "simulated"
    addition = {
        "mist_fig2": f". Panels b-f show {samples[0]}.",
        "mist_fig3": f". Panels d-h show {samples[0]}.",
        "mist_fig5": "; Allen Brain Atlas",
        "msi_fig3": " in A; simulated in B",
    }
    return data_note(*samples) + addition.get(wildcards.figure, "")


def figure_options(wildcards):
    if wildcards.figure in STUDY_FIGURES:
        return dict(zip(("clusters", "reduced"), STUDY_FIGURES[wildcards.figure]), labels=METHOD_LABELS)
    return {"labels": METHOD_LABELS} if wildcards.figure in ("mist_fig2", "mist_fig3", *IMAGE_FIGURES) else {}


def paper_outputs(wildcards):
    return [
        "results/reproduction.tsv" if target == "reproduction" else f"results/figures/{target}.pdf"
        for target in PAPERS["targets"]
    ]


def claimed_figures():
    """Claims are checked for the figures that the configuration asks for."""
    return [figure for figure in PAPERS["targets"] if figure in PAPER_TABLES]


def claim_tables(wildcards):
    return {f"{figure}_{name}": path for figure in claimed_figures() for name, path in PAPER_TABLES[figure]().items()}


def claim_samples(wildcards):
    return {figure: figure_samples(figure) for figure in claimed_figures()}


def original_samples(wildcards):
    """The paper's name for each sample that is one of its own downloads."""
    names = {sample.path: name for name, sample in read_sheet(ROOT / "config/paper.tsv").samples.items()}
    return {name: names[sample.path] for name, sample in SAMPLES.items() if sample.path in names}
