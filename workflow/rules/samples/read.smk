# From the files in the sheet to filtered, normalised values.


rule refuse_rows:
    """Fails with the causes of the sheet's bad rows, which lets the good rows finish first."""
    output:
        "results/work/refused_rows",
    log:
        "results/logs/refuse_rows.log",
    localrule: True
    conda:
        environment("core")
    resources:
        mem_mb=growing(200),
        runtime=growing(1),
    params:
        problems=PROJECT.sheet.problems,
        code=code("samples/refuse_rows.py"),
    script:
        "../../../scripts/samples/refuse_rows.py"


rule read:
    input:
        each(lambda sample: sample.files),
    output:
        "results/work/{sample}/raw.h5ad",
    log:
        "results/logs/samples/{sample}/read.log",
    benchmark:
        "results/logs/samples/{sample}/read.tsv"
    conda:
        environment("core")
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(10, 0.02),
    params:
        options=each(PROJECT.read_options),
        content=each(lambda sample: fingerprint(sample.files)),
        code=code("samples/read.py"),
    script:
        "../../../scripts/samples/read.py"


rule preprocess:
    input:
        "results/work/{sample}/raw.h5ad",
    output:
        prepared="results/work/{sample}/prepared.h5ad",
        qc="results/samples/{sample}/qc.tsv",
    log:
        "results/logs/samples/{sample}/preprocess.log",
    benchmark:
        "results/logs/samples/{sample}/preprocess.tsv"
    conda:
        environment("core")
    threads: by_size
    resources:
        mem_mb=growing(1000, 6),
        runtime=growing(10, 0.01),
    params:
        settings=each(PROJECT.qc_settings),
        code=code("samples/preprocess.py"),
    script:
        "../../../scripts/samples/preprocess.py"


rule concatenate_samples:
    input:
        [PROJECT.layout(sample).prepared for sample in PROJECT.members(None)],
    output:
        JOINT.prepared,
    log:
        f"{JOINT.logs}/concatenate.log",
    benchmark:
        f"{JOINT.logs}/concatenate.tsv"
    conda:
        environment("core")
    resources:
        mem_mb=growing(1000, 4),
        runtime=growing(10, 0.01),
    params:
        samples=[sample.name for sample in PROJECT.members(None)],
        code=code("samples/concatenate.py"),
    script:
        "../../../scripts/samples/concatenate.py"
