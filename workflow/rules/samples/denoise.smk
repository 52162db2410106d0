# A model of the counts, or denoised values.

IMPUTE_THREADS = getattr(denoise.METHODS.get(SETTINGS["impute"]["method"]), "threads", 1)


rule impute:
    input:
        prepared=SAMPLE.prepared,
        sidecars=[f"{SAMPLE.work}regions.h5"],
        regions=SAMPLE.editable,
    output:
        "results/work/{sample}/denoised.h5",
    log:
        "results/logs/samples/{sample}/impute.log",
    benchmark:
        "results/logs/samples/{sample}/impute.tsv"
    conda:
        environment("core" if SETTINGS["impute"]["method"] == "counts" else "scanpy")
    threads: lambda wildcards, input: max(IMPUTE_THREADS, by_size(wildcards, input))
    resources:
        mem_mb=growing(2000, 20),
        runtime=growing(30, 2),
    params:
        settings=each(PROJECT.impute_settings),
        seed=SEED,
        code=code("samples/impute.py"),
    script:
        "../../../scripts/samples/impute.py"
