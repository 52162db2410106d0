# Regions and their outlines.


rule detect_regions:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        qc="results/samples/{sample}/qc.tsv",
    output:
        annotations="results/work/{sample}/regions.h5ad",
        regions="results/samples/{sample}/regions.tsv",
        alternatives="results/samples/{sample}/region_alternatives.tsv",
        search="results/samples/{sample}/region_search.tsv",
    log:
        "results/logs/samples/{sample}/detect_regions.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(15, 0.05),
    params:
        settings=region_settings,
        code=region_code,
    script:
        "../../scripts/detect_regions.py"


rule outline_regions:
    input:
        "results/samples/{sample}/regions.tsv",
    output:
        "results/samples/{sample}/regions.geojson",
    log:
        "results/logs/samples/{sample}/outline_regions.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 20),
        runtime=growing(10, 0.1),
    params:
        code=code_hash("outline_regions.py"),
    script:
        "../../scripts/outline_regions.py"
