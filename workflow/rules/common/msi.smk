# The jobs of the simulation study, and the runs behind the figures of real MSI data.

SIMULATION = SETTINGS["simulation"]
CLUSTERERS = evaluate.STUDY_PARTS["linear"]["none"]
REDUCED_CLUSTERERS = evaluate.STUDY_PARTS["linear"]["mnf"]

# The paper's other ways to preprocess its image.
VARIANTS = {
    "fine_bins": {"binning": {"bin_width": 0.01}, "filter": {}},
    "all_peaks": {"binning": {"align_ppm": 50, "window": 5, "min_snr": 6}, "filter": {"min_pixel_fraction": 0.01}},
}
EVERY_SPACE = ["none", "mnf", "pca", "spca", "tsne"]
# For each figure: the section of the settings that names its image, its preprocessing, and its spaces.
IMAGE_FIGURES = {
    "msi_fig6": ("msi_image", "standard", EVERY_SPACE),
    "msi_figs5": ("msi_image", "fine_bins", EVERY_SPACE),
    "msi_figs6": ("msi_image", "standard", [f"tsne-{d}-{p}" for d in (2, 3) for p in (5, 10, 30, 50)]),
    "msi_figs7": ("msi_tumour", "standard", EVERY_SPACE),
    "msi_figs8": ("msi_image", "all_peaks", ["mnf", "pca"]),
}
STUDY_FIGURES = {"msi_fig4": (2, False), "msi_fig5": (2, True), "msi_figs3": (4, False), "msi_figs4": (4, True)}


def study_batches(part, clusters):
    """Batches of scenarios. A job runs one replicate of one batch, so more replicates only add jobs."""
    means = chosen(SIMULATION["scenarios"], MEAN_SCENARIOS)
    for applies, subset in ((part == "tsne", "tsne_scenarios"), (clusters == 4, "four_cluster_scenarios")):
        means = [name for name in means if not applies or name in chosen(SIMULATION[subset], MEAN_SCENARIOS)]
    planned, size = list(map(list, scenarios(clusters, means))), SIMULATION["batch_size"]
    return [planned[start : start + size] for start in range(0, len(planned), size)]


def study_replicates(part, clusters):
    limit = SIMULATION["tsne_replicates"] if part == "tsne" else None
    return range(SIMULATION["replicates"] if limit is None else min(limit, SIMULATION["replicates"]))


def study_outputs(wildcards):
    return [
        f"results/simulation/batches/{part}/{clusters}/{replicate}_{batch}.tsv"
        for part in evaluate.STUDY_PARTS
        for clusters in (2, 4)
        for replicate in study_replicates(part, clusters)
        for batch in range(len(study_batches(part, clusters)))
    ]


def clusterer_settings(methods):
    return {method: SETTINGS["regions"][method] for method in methods if method in SETTINGS["regions"]}


def study_methods(wildcards):
    return [method for methods in evaluate.STUDY_PARTS[wildcards.part].values() for method in methods]


def study_code(wildcards):
    used = modules(regions.METHODS, *study_methods(wildcards)) + modules(
        reduce.METHODS, *evaluate.STUDY_PARTS[wildcards.part]
    )
    return code_hash("run_study_batch.py", *used)


def image_of(section):
    if section == "msi_tumour" and not PAPERS[section]["sample"]:
        stop(
            ["msi_figs7 needs a row in the sheet for your copy of the tumour, and its name in papers.msi_tumour.sample"]
        )
    return paper_sample(section, modality="msi")


def image_tables(figure):
    section, variant, spaces = IMAGE_FIGURES[figure]
    sample = image_of(section)
    runs = [f"results/work/{sample}/{variant}/{space}_{PAPERS[section]['n_regions']}" for space in spaces]
    tables = {"maps": [f"{run}.maps.tsv" for run in runs]}
    if has_curves(variant, spaces[0]):
        tables |= {"curves": [f"{run}.curves.tsv" for run in runs]} | tables_of(sample, "shown")
    return tables


def has_curves(variant, space):
    return variant == "standard" and space in EVERY_SPACE


def variant_input(wildcards):
    folder = "" if wildcards.variant == "standard" else f"{wildcards.variant}/"
    return f"results/work/{wildcards.sample}/{folder}prepared.h5ad"


def variant_options(wildcards):
    if not holds_spectra(sample_of(wildcards).path):
        stop([f"sample {wildcards.sample!r}: other bins need its spectra, and a table of peaks has none"])
    return read_options(wildcards) | VARIANTS[wildcards.variant]["binning"]


def space_options(wildcards):
    """`tsne-3-10` stands for t-SNE in 3 dimensions at perplexity 10."""
    reduction, *numbers = wildcards.space.split("-")
    return {"reduction": reduction} | dict(zip(("n_components", "perplexity"), map(int, numbers)))


def space_methods(wildcards):
    return list(CLUSTERERS if wildcards.space == "none" else ["gmm"] if "-" in wildcards.space else REDUCED_CLUSTERERS)


def segment_code(wildcards):
    used = modules(regions.METHODS, *space_methods(wildcards)) + modules(
        reduce.METHODS, space_options(wildcards)["reduction"]
    )
    return code_hash("segment_image.py", *used)


def example_tables(*names):
    return {name: f"results/simulation/examples/{name}.tsv" for name in names}
