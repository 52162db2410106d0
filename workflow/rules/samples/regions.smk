# The table of regions, which every later stage reads.


rule detect_regions:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        qc="results/samples/{sample}/qc.tsv",
        own=each(lambda sample: sample.region_files),
    output:
        additions="results/work/{sample}/regions.h5",
        regions="results/samples/{sample}/regions.tsv",
        alternatives="results/samples/{sample}/region_alternatives.tsv",
        search="results/samples/{sample}/region_search.tsv",
    log:
        "results/logs/samples/{sample}/detect_regions.log",
    benchmark:
        "results/logs/samples/{sample}/detect_regions.tsv"
    conda:
        CORE_ENV
    threads: by_size
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(15, 0.05),
    params:
        settings=each(PROJECT.region_settings),
        own=each(lambda sample: str(sample.regions or "")),
        code=each(PROJECT.region_code),
    script:
        "../../../scripts/samples/detect_regions.py"
