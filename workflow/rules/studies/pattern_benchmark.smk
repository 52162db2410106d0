# The test for spatial genes beside squidpy's. It times both, so use --cores 1.


checkpoint plant_patterns:
    output:
        slide="results/work/patterns.simulated/{depth}/slide.h5ad",
        problem=directory("results/work/patterns.simulated/{depth}/problem"),
    log:
        "results/logs/patterns/{depth}.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        seed=SEED,
        code=code("studies/plant_patterns.py", SCORING),
    script:
        "../../../scripts/studies/plant_patterns.py"


rule run_squidpy:
    input:
        ancient("results/work/patterns.simulated/{depth}/problem"),
    output:
        "results/work/patterns.simulated/{depth}/squidpy.{content}.tsv",
    log:
        "results/logs/patterns/{depth}_squidpy.{content}.log",
    conda:
        environment("squidpy")
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        script=str(ROOT / "scripts/peers/run_squidpy.py"),
        code=fingerprint([ROOT / "scripts/peers/run_squidpy.py", ROOT / "scripts/peers/exchange.py"]),
    shell:
        "python {params.script:q} {input:q} {output:q} > {log:q} 2>&1"


rule pattern_benchmark:
    input:
        slides=expand("results/work/patterns.simulated/{depth}/slide.h5ad", depth=["flat", "trend"]),
        peer=lambda wildcards: [
            f"results/work/patterns.simulated/{depth}/squidpy.{benchmark_plan.content(checkpoints.plant_patterns.get(depth=depth).output.problem)}.tsv"
            for depth in ("flat", "trend")
        ],
    output:
        "results/benchmarks/patterns.tsv",
    log:
        "results/logs/patterns/score.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        code=code("studies/score_patterns.py", SCORING),
    script:
        "../../../scripts/studies/score_patterns.py"
