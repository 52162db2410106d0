# Region methods side by side, on each sample's preprocessed values.


checkpoint plan_region_runs:
    """The runs to make, with the counts as plain files. The labels stay in `reference`, which no method reads."""
    input:
        "results/work/{sample}/prepared.h5ad",
    output:
        problem=directory("results/work/{sample}/region_runs/problem"),
        reference="results/work/{sample}/region_runs/reference.npz",
    log:
        "results/logs/samples/{sample}/region_runs/plan.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500, 6),
        runtime=growing(10),
    params:
        seeds=BENCHMARKS.seeds,
        ignored=BENCHMARKS.settings["ignored_labels"],
        silhouettes_at=BENCHMARKS.settings["silhouettes_at"],
        mist=SETTINGS["regions"]["mist"],
        code=code("studies/plan_region_runs.py", SCORING),
    script:
        "../../../scripts/studies/plan_region_runs.py"


rule run_region_methods:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        problem="results/work/{sample}/region_runs/problem",
    output:
        "results/work/{sample}/region_runs/built_in.tsv",
    log:
        "results/logs/samples/{sample}/region_runs/built_in.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000, 4),
        runtime=growing(120, 0.4),
    params:
        methods=BENCHMARKS.region_methods,
        code=code("studies/run_region_methods.py", SCORING),
    script:
        "../../../scripts/studies/run_region_methods.py"


rule run_region_peer:
    """It depends on the content of its problem, which is in the name of its output, and on its own script."""
    input:
        ancient("results/work/{sample}/region_runs/problem"),
    output:
        "results/work/{sample}/region_runs/{method}.{content}.tsv",
    log:
        "results/logs/samples/{sample}/region_runs/{method}.{content}.log",
    wildcard_constraints:
        method=one_of(benchmarks.REGION_PEERS),
    conda:
        benchmark_plan.peer_environment
    resources:
        mem_mb=growing(4000, 15),
        runtime=growing(120, 1),
    params:
        command=benchmark_plan.peer_command,
        variant=lambda wildcards: benchmark_plan.PEERS[wildcards.method].variant,
        code=benchmark_plan.peer_code,
    shell:
        "{params.command:q} {input:q} {output:q} {params.variant} > {log:q} 2>&1"


rule score_regions:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        reference="results/work/{sample}/region_runs/reference.npz",
        runs=lambda wildcards: BENCHMARKS.region_runs(
            wildcards, checkpoints.plan_region_runs.get(**wildcards).output.problem
        ),
        supplied=lambda wildcards: list(BENCHMARKS.label_files(wildcards).values()),
    output:
        summary="results/benchmarks/{sample}/regions.tsv",
        by_seed="results/benchmarks/{sample}/regions_by_seed.tsv",
    log:
        "results/logs/samples/{sample}/region_runs/score.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2500, 4),
        runtime=growing(20, 0.1),
    params:
        content=lambda wildcards: fingerprint(BENCHMARKS.label_files(wildcards).values()),
        tools=lambda wildcards: list(BENCHMARKS.label_files(wildcards)),
        code=code("studies/score_regions.py", SCORING),
    script:
        "../../../scripts/studies/score_regions.py"


rule list_peer_packages:
    """A peer's own jobs are known only once its problem is, so this is how --conda-create-envs-only finds it."""
    output:
        "results/benchmarks/{method}_packages.txt",
    log:
        "results/logs/{method}_packages.log",
    conda:
        benchmark_plan.peer_environment
    resources:
        mem_mb=growing(200),
        runtime=growing(5),
    shell:
        'ls "$CONDA_PREFIX/conda-meta" > {output:q} 2> {log:q}'


rule benchmarks:
    input:
        BENCHMARKS.outputs,
        PEER_PACKAGES,
