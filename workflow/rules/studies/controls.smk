# How far the default regions and the joint run can be trusted.


rule probe_domains:
    input:
        "results/work/{sample}/prepared.h5ad",
    output:
        stability="results/benchmarks/{sample}/stability.tsv",
        tuning="results/benchmarks/{sample}/tuning.tsv",
    log:
        "results/logs/samples/{sample}/probe_domains.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000, 4),
        runtime=growing(30, 0.2),
    params:
        seeds=BENCHMARKS.seeds,
        ignored=BENCHMARKS.settings["ignored_labels"],
        code=code("studies/probe_domains.py", SCORING),
    script:
        "../../../scripts/studies/probe_domains.py"


rule run_controls:
    """Simulated slides and cohorts, whose truth is known."""
    output:
        regions="results/benchmarks/simulated_regions.tsv",
        cohorts="results/benchmarks/cohorts.tsv",
    log:
        "results/logs/controls.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        seed=SEED,
        code=code("studies/run_controls.py", SCORING),
    script:
        "../../../scripts/studies/run_controls.py"


rule score_joint_runs:
    input:
        BENCHMARKS.joint_inputs,
    output:
        "results/benchmarks/joint.tsv",
    log:
        "results/logs/score_joint_runs.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000, 4),
        runtime=growing(30, 0.2),
    params:
        groups=BENCHMARKS.settings["joint"],
        ignored=BENCHMARKS.settings["ignored_labels"],
        seed=SEED,
        code=code("studies/score_joint_runs.py", SCORING),
    script:
        "../../../scripts/studies/score_joint_runs.py"
