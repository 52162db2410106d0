# Speed, as a ratio to a baseline measured in the same job. Use --cores 1, so that no other job disturbs the clock.


rule time_solver:
    input:
        raw="results/work/{sample}/raw.h5ad",
        prepared="results/work/{sample}/prepared.h5ad",
    output:
        "results/benchmarks/{sample}/solver.tsv",
    log:
        "results/logs/samples/{sample}/time_solver.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(2000, 6),
        runtime=growing(20),
    params:
        spots=120,
        code=code_hash("time_solver.py"),
    script:
        "../../scripts/time_solver.py"


rule solver_benchmark:
    input:
        for_samples("results/benchmarks/{sample}/solver.tsv", SAMPLES),


rule study_benchmark:
    output:
        "results/simulation/speed.tsv",
    log:
        "results/logs/simulation/speed.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        code=code_hash("time_study.py", *modules(regions.METHODS, *CLUSTERERS), *modules(reduce.METHODS, *EVERY_SPACE)),
    script:
        "../../scripts/time_study.py"


rule scale_benchmark:
    """The time and memory that each job of each sample took."""
    input:
        sample_outputs(),
    output:
        "results/benchmarks/scale.tsv",
    log:
        "results/logs/scale.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        samples=list(SAMPLES),
        code=code_hash("gather_usage.py"),
    script:
        "../../scripts/gather_usage.py"
