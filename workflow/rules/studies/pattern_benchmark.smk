# The test for spatial genes beside squidpy's. It times both, so use --cores 1.


rule plant_patterns:
    output:
        slide="results/work/patterns.simulated/{depth}/slide.h5ad",
        problem=directory("results/work/patterns.simulated/{depth}/problem"),
    log:
        "results/logs/patterns/{depth}.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        seed=SEED,
        code=code("studies/plant_patterns.py"),
    script:
        "../../../scripts/studies/plant_patterns.py"


rule run_squidpy:
    input:
        "results/work/patterns.simulated/{depth}/problem",
    output:
        "results/work/patterns.simulated/{depth}/squidpy.tsv",
    log:
        "results/logs/patterns/{depth}_squidpy.log",
    conda:
        "../../../envs/squidpy.yaml"
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        script=str(ROOT / "scripts/peers/run_squidpy.py"),
        code=code("peers/run_squidpy.py"),
    shell:
        "python {params.script:q} {input:q} {output:q} > {log:q} 2>&1"


rule pattern_benchmark:
    input:
        slides=expand("results/work/patterns.simulated/{depth}/slide.h5ad", depth=["flat", "trend"]),
        peer=expand("results/work/patterns.simulated/{depth}/squidpy.tsv", depth=["flat", "trend"]),
    output:
        "results/benchmarks/patterns.tsv",
    log:
        "results/logs/patterns/score.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        code=code("studies/score_patterns.py"),
    script:
        "../../../scripts/studies/score_patterns.py"
