# The holdout, thinning and false-correlation tests, for built-in methods and outside peers.


rule score_denoiser:
    input:
        "results/work/{sample}/raw.h5ad",
    output:
        summary="results/work/{sample}/{test}/{method}.tsv",
        details="results/work/{sample}/{test}/{method}.details.tsv",
    log:
        "results/logs/samples/{sample}/{test}/{method}.log",
    wildcard_constraints:
        method=one_of(benchmark_plan.DENOISING_BATCHES),
    conda:
        STUDY_ENV
    threads: lambda wildcards: max(denoise.METHODS[name].threads for name in BENCHMARKS.denoisers(wildcards))
    resources:
        mem_mb=growing(2000, 30),
        runtime=growing(60, 6),
    params:
        seed=SEED,
        pairs=BENCHMARKS.pairs,
        methods=BENCHMARKS.denoisers,
        code=code("studies/score_denoiser.py", SCORING),
    script:
        "../../../scripts/studies/score_denoiser.py"


checkpoint export_problems:
    input:
        "results/work/{sample}/raw.h5ad",
    output:
        directory("results/work/{sample}/{test}/problems"),
    log:
        "results/logs/samples/{sample}/{test}/export.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500, 10),
        runtime=growing(10),
    params:
        seed=SEED,
        pairs=BENCHMARKS.pairs,
        code=code("studies/export_problems.py", SCORING),
    script:
        "../../../scripts/studies/export_problems.py"


rule run_denoising_peer:
    """It depends on the content of its problem, which is in the name of its output, and on its own script."""
    input:
        ancient("results/work/{sample}/{test}/problems"),
    output:
        "results/work/{sample}/{test}/{method}.{problem}.{content}.f32",
    log:
        "results/logs/samples/{sample}/{test}/{method}.{problem}.{content}.log",
    conda:
        benchmark_plan.peer_environment
    threads: lambda wildcards: 8 if wildcards.method == "saver" else 1
    resources:
        mem_mb=growing(4000, 15),
        runtime=growing(120, 5),
    params:
        command=benchmark_plan.peer_command,
        variant=lambda wildcards: benchmark_plan.PEERS[wildcards.method].variant,
        code=benchmark_plan.peer_code,
    shell:
        "{params.command:q} {input:q}/{wildcards.problem} {output:q} {params.variant} > {log:q} 2>&1"


rule score_denoising_peer:
    input:
        raw="results/work/{sample}/raw.h5ad",
        solutions=lambda wildcards: benchmark_plan.peer_solutions(
            wildcards, checkpoints.export_problems.get(sample=wildcards.sample, test=wildcards.test).output[0]
        ),
    output:
        summary="results/work/{sample}/{test}/{method}.tsv",
        details="results/work/{sample}/{test}/{method}.details.tsv",
    log:
        "results/logs/samples/{sample}/{test}/{method}.log",
    wildcard_constraints:
        method=one_of(benchmarks.DENOISING_PEERS),
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(10),
    params:
        seed=SEED,
        pairs=BENCHMARKS.pairs,
        code=code("studies/score_denoising_peer.py", SCORING),
    script:
        "../../../scripts/studies/score_denoising_peer.py"


rule gather_denoising:
    input:
        unpack(BENCHMARKS.denoising_tables),
    output:
        summary="results/benchmarks/{sample}/{test}.tsv",
        details="results/benchmarks/{sample}/{test}_details.tsv",
    log:
        "results/logs/samples/{sample}/{test}/gather.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(500, 10),
        runtime=growing(10),
    params:
        code=code("studies/concatenate.py", SCORING),
    script:
        "../../../scripts/studies/concatenate.py"
