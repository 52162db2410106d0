# Markers, and the gene sets that they are enriched in.


rule find_markers:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        annotations="results/work/{sample}/regions.h5ad",
    output:
        "results/samples/{sample}/markers.tsv",
        record="results/work/{sample}/markers.json",
    log:
        "results/logs/samples/{sample}/find_markers.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 2.5),
        runtime=growing(10, 0.01),
    params:
        settings=SETTINGS["markers"],
        code=code_hash("find_markers.py"),
    script:
        "../../scripts/find_markers.py"


rule enrich:
    input:
        markers="results/samples/{sample}/markers.tsv",
        gene_sets=gene_sets_of,
    output:
        "results/samples/{sample}/enrichment.tsv",
    log:
        "results/logs/samples/{sample}/enrich.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 20),
        runtime=growing(10, 0.5),
    params:
        content=lambda wildcards: fingerprint(gene_sets_of(wildcards)),
        code=code_hash("enrich.py"),
    script:
        "../../scripts/enrich.py"


rule fit_variograms:
    input:
        "results/work/{sample}/shown.h5ad",
    output:
        "results/samples/{sample}/variograms.tsv",
    log:
        "results/logs/samples/{sample}/fit_variograms.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500),
        runtime=growing(10),
    params:
        code=code_hash("fit_variograms.py"),
    script:
        "../../scripts/fit_variograms.py"


rule name_regions:
    input:
        unpack(lambda wildcards: tables_of(wildcards.sample, "regions", "markers", "enrichment")),
    output:
        "results/samples/{sample}/region_names.tsv",
    log:
        "results/logs/samples/{sample}/name_regions.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(500, 10),
        runtime=growing(10),
    params:
        prefix=lambda wildcards: "m/z " if is_msi(wildcards) else "",
        code=code_hash("name_regions.py"),
    script:
        "../../scripts/name_regions.py"
