# Inputs and parameters of the per-sample rules.


# Genes and ions cannot be joined, so a sheet with both gives a joint run of its slides.
JOINT_SAMPLES = [name for name, sample in SAMPLES.items() if sample.modality == "st"] or list(SAMPLES)
SUMMARIES = [f"results/work/{name}/summary.json" for name in SAMPLES]
JOINT_OUTPUTS = [f"results/joint/{file}" for file in ("regions.tsv", "conditions.tsv", "regions.png")]
JOINT_FILES = JOINT_OUTPUTS + [
    f"results/joint/{file}" for file in ("region_search.tsv", "markers.tsv", "region_sums.h5ad", "regions.pdf")
]
JOINT_PLAN = {
    "samples": [[name, SAMPLES[name].condition] for name in JOINT_SAMPLES],
    "regions": {"n_regions": SETTINGS["regions"]["n_regions"], "seed": SEED} | SETTINGS["regions"]["domains"],
    "markers": SETTINGS["markers"],
}


def stages_of(name):
    work, shown = f"results/work/{name}", f"results/samples/{name}"
    others = ["enrichment.tsv", "regions.geojson", "variograms.tsv", "region_names.tsv", "tables.xlsx", "loupe.csv"]
    others += [f"figures/{figure}.{kind}" for figure in SAMPLE_FIGURES for kind in ("png", "pdf")]
    return [
        [f"{work}/raw.h5ad"],
        [f"{work}/prepared.h5ad", f"{shown}/qc.tsv"],
        [f"{shown}/{file}.tsv" for file in ("regions", "region_search", "region_alternatives")],
        [f"{shown}/markers.tsv", f"{shown}/result.h5ad"],
        [f"{work}/summary.json", f"{shown}/report.html", *(f"{shown}/{file}" for file in others)],
    ]


def move_outdated(failed):
    names = [*SAMPLES, *SHEET.refused] if failed else []
    found = outdated.of_samples({name: stages_of(name) for name in names}, SHEET.refused, STARTED)
    inputs = [f"results/work/{name}/{file}.h5ad" for name in JOINT_SAMPLES for file in ("raw", "prepared")]
    if line := outdated.move_aside(found + outdated.of_joint_run(inputs, JOINT_FILES, JOINT_PLAN, failed)):
        print(line, file=sys.stderr)
    return found


def stop(causes):
    """End the run before any job. A refused row of the sheet is the likelier cause, so it goes first."""
    sys.exit("\n".join(f"regionwise: {line}" for line in SHEET.problems or causes))


def sample_of(wildcards):
    if wildcards.sample not in SAMPLES:
        stop([f"the sheet has no sample {wildcards.sample!r}"])
    return SAMPLES[wildcards.sample]


def for_samples(patterns, names):
    return expand(patterns, sample=list(names), allow_missing=True)


def sample_outputs():
    files = [
        "qc.tsv",
        "regions.tsv",
        "regions.geojson",
        "markers.tsv",
        "enrichment.tsv",
        "result.h5ad",
        "tables.xlsx",
        "report.html",
    ]
    return [
        f"results/samples/{name}/{file}"
        for name, sample in SAMPLES.items()
        for file in files + [f"figures/{figure}.{kind}" for figure in figures_of(sample) for kind in ("png", "pdf")]
    ]


def source_name(sample):
    path = SAMPLES[sample].path
    return "simulated" if path.is_relative_to("results/simulated") else path.name


def data_note(*names):
    """What a figure says about the data that it was drawn from."""
    return "; ".join(f"{name} ({source_name(name)})" for name in names if name in SAMPLES)


def method_settings(section):
    """A stage's settings for the chosen method. Other methods' settings are left out, so that they rerun nothing."""
    shared = {key: value for key, value in section.items() if not isinstance(value, dict)}
    return shared | section.get(section["method"], {})


def modules(table, *names):
    return [table[name].module for name in names if name in table]


def is_msi(wildcards):
    return sample_of(wildcards).modality == "msi"


def read_options(wildcards):
    sample = sample_of(wildcards)
    options = {
        name: getattr(sample, name) for name in ("path", "modality", "coordinates", "labels", "gene_map", "section")
    }
    binning = SETTINGS["msi"]["binning"] if holds_spectra(sample.path) else {}
    return {name: str(value) for name, value in options.items() if value} | binning


def qc_settings(wildcards):
    return SETTINGS["msi"]["filter"] if is_msi(wildcards) else SETTINGS["qc"]


def region_settings(wildcards):
    settings = method_settings(SETTINGS["regions"] | (SETTINGS["msi"]["regions"] if is_msi(wildcards) else {}))
    return settings | {"n_regions": sample_of(wildcards).n_regions or settings["n_regions"], "seed": SEED}


def region_code(wildcards):
    settings = region_settings(wildcards)
    reduction, _ = regions.default_space(settings["method"], settings["reduction"], not is_msi(wildcards))
    return code_hash(
        "detect_regions.py", *modules(regions.METHODS, settings["method"]), *modules(reduce.METHODS, reduction)
    )


def gene_sets_of(wildcards):
    return (
        [] if is_msi(wildcards) else list(dict.fromkeys([*GENE_SETS, *filter(None, [sample_of(wildcards).gene_sets])]))
    )


def impute_settings(wildcards):
    return {"method": "none"} if is_msi(wildcards) else method_settings(SETTINGS["impute"])


def result_settings(wildcards):
    binning = {"binning": SETTINGS["msi"]["binning"]} if holds_spectra(sample_of(wildcards).path) else {}
    return binning | {
        "qc": qc_settings(wildcards),
        "regions": region_settings(wildcards),
        "impute": impute_settings(wildcards),
        "seed": SEED,
    }


TABLES = {
    "qc": "results/samples/{sample}/qc.tsv",
    "prepared": "results/work/{sample}/prepared.h5ad",
    "regions": "results/samples/{sample}/regions.tsv",
    "outlines": "results/samples/{sample}/regions.geojson",
    "search": "results/samples/{sample}/region_search.tsv",
    "markers": "results/samples/{sample}/markers.tsv",
    "enrichment": "results/samples/{sample}/enrichment.tsv",
    "variograms": "results/samples/{sample}/variograms.tsv",
    "names": "results/samples/{sample}/region_names.tsv",
    "result": "results/samples/{sample}/result.h5ad",
    "shown": "results/work/{sample}/shown.h5ad",
}
SAMPLE_FIGURES = {
    "qc": ["qc"],
    "regions": ["regions", "outlines", "prepared"],
    "search": ["search"],
    "volcano": ["markers"],
    "enrichment": ["enrichment"],
    "features": ["shown", "outlines"],
    "variograms": ["variograms"],
}


def figures_of(sample):
    return [name for name in SAMPLE_FIGURES if name != ("enrichment" if sample.modality == "msi" else "variograms")]


def tables_of(sample, *names):
    return {name: TABLES[name].format(sample=sample) for name in names}


def report_figures(wildcards):
    names = [name for name in figures_of(sample_of(wildcards)) if name != "features"]  # the map shows those
    return [f"results/samples/{wildcards.sample}/figures/{name}.png" for name in names]


def report_facts(wildcards):
    return {
        "sample": wildcards.sample,
        "data": source_name(wildcards.sample),
        "marker_settings": SETTINGS["markers"],
        "libraries": list(map(library_name, gene_sets_of(wildcards))),
    }
