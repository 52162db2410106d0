# Files from resources/downloads.tsv, and the inputs that are converted, unpacked or split from them.

TO_CONVERT = conversions.to_make(config["data_mirror"])


rule download:
    """Runs where Snakemake does, since compute nodes often have no internet."""
    output:
        "results/downloads/{file}",
    log:
        "results/logs/download/{file}.log",
    wildcard_constraints:
        file=one_of(name for name in REGISTRY if name not in TO_CONVERT),
    localrule: True
    conda:
        environment("download")
    resources:
        mem_mb=growing(300),
        runtime=growing(120),
    params:
        url=lambda wildcards: REGISTRY[wildcards.file]["url"],
        checksum=lambda wildcards: REGISTRY[wildcards.file]["checksum"],
    script:
        "../../../scripts/studies/download.py"


rule convert:
    input:
        lambda wildcards: expand("results/downloads/{file}", file=conversions.CONVERSIONS[wildcards.file].sources),
    output:
        "results/downloads/{file}",
    log:
        "results/logs/download/{file}.log",
    wildcard_constraints:
        file=one_of(TO_CONVERT),
    conda:
        environment("convert")
    resources:
        mem_mb=growing(3000),
        runtime=growing(10),
    params:
        code=code("studies/convert.py", "studies/conversions/*.py"),
    script:
        "../../../scripts/studies/convert.py"


rule unpack_visium:
    input:
        matrix="results/downloads/10x/{id}_filtered_feature_bc_matrix.h5",
        spatial="results/downloads/10x/{id}_spatial.tar.gz",
    output:
        directory("results/downloads/visium/{id}"),
    log:
        "results/logs/download/visium/{id}.log",
    conda:
        environment("core")
    resources:
        mem_mb=growing(300),
        runtime=growing(10),
    params:
        code=code("studies/unpack_visium.py"),
    script:
        "../../../scripts/studies/unpack_visium.py"


rule split_labels:
    """One section's labels, from its study's table of all sections."""
    input:
        branch(
            lambda wildcards: wildcards.section.isdigit(),
            then="results/downloads/dlpfc/barcode_level_layer_map.tsv",
            otherwise="results/downloads/mouse_alzheimer/spot_metadata.tsv",
        ),
    output:
        "results/downloads/labels/{section}.tsv",
    log:
        "results/logs/download/labels/{section}.log",
    conda:
        environment("core")
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        code=code("studies/split_labels.py"),
    script:
        "../../../scripts/studies/split_labels.py"
