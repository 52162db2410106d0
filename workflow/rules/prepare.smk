# From the files in the sheet to filtered, normalised values.


rule refuse_rows:
    """Fails with the causes of the sheet's bad rows, which lets the good rows finish first."""
    output:
        "results/work/refused_rows",
    log:
        "results/logs/refuse_rows.log",
    localrule: True
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(200),
        runtime=growing(1),
    params:
        problems=SHEET.problems,
        code=code_hash("refuse_rows.py"),
    script:
        "../../scripts/refuse_rows.py"


rule read:
    input:
        lambda wildcards: sample_of(wildcards).files,
    output:
        "results/work/{sample}/raw.h5ad",
    log:
        "results/logs/samples/{sample}/read.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(10, 0.02),
    params:
        options=read_options,
        content=lambda wildcards: fingerprint(sample_of(wildcards).files),
        code=code_hash("read.py"),
    script:
        "../../scripts/read.py"


rule preprocess:
    input:
        "results/work/{sample}/raw.h5ad",
    output:
        prepared="results/work/{sample}/prepared.h5ad",
        qc="results/samples/{sample}/qc.tsv",
    log:
        "results/logs/samples/{sample}/preprocess.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 6),
        runtime=growing(10, 0.01),
    params:
        settings=qc_settings,
        code=code_hash("preprocess.py"),
    script:
        "../../scripts/preprocess.py"
