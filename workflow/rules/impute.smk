# Denoised values, stored with everything else about the sample in result.h5ad.


rule impute:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        annotations="results/work/{sample}/regions.h5ad",
    output:
        "results/samples/{sample}/result.h5ad",
    log:
        "results/logs/samples/{sample}/impute.log",
    conda:
        CORE_ENV
    threads: 8
    resources:
        mem_mb=growing(2000, 20),
        runtime=growing(30, 2),
    params:
        settings=result_settings,
        code=lambda wildcards: code_hash("impute.py", *modules(denoise.METHODS, impute_settings(wildcards)["method"])),
    script:
        "../../scripts/impute.py"


rule select_features:
    input:
        result="results/samples/{sample}/result.h5ad",
        markers="results/samples/{sample}/markers.tsv",
    output:
        "results/work/{sample}/shown.h5ad",
    log:
        "results/logs/samples/{sample}/select_features.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 2),
        runtime=growing(10, 0.01),
    params:
        chosen=SETTINGS["figures"]["features"],
        code=code_hash("select_features.py"),
    script:
        "../../scripts/select_features.py"
