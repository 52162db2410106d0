# A model of the counts, or denoised values.


rule impute:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        tables=layout.tables("regions"),
        additions=["results/work/{sample}/regions.h5"],
    output:
        "results/work/{sample}/denoised.h5",
    log:
        "results/logs/samples/{sample}/impute.log",
    benchmark:
        "results/logs/samples/{sample}/impute.tsv"
    conda:
        CORE_ENV
    threads: lambda wildcards, input: max(PROJECT.impute_threads, by_size(wildcards, input))
    resources:
        mem_mb=growing(2000, 20),
        runtime=growing(30, 2),
    params:
        settings=each(PROJECT.impute_settings),
        seed=SEED,
        code=each(PROJECT.impute_code),
    script:
        "../../../scripts/samples/impute.py"
