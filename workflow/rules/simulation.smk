# The simulation study of Prasad 2022.


rule run_study_batch:
    output:
        "results/simulation/batches/{part}/{clusters}/{replicate}_{batch}.tsv",
    log:
        "results/logs/simulation/{part}/{clusters}/{replicate}_{batch}.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500),
        runtime=growing(10 + 2 * SIMULATION["batch_size"]),
    params:
        scenarios=lambda wildcards: study_batches(wildcards.part, int(wildcards.clusters))[int(wildcards.batch)],
        pipelines=lambda wildcards: evaluate.STUDY_PARTS[wildcards.part],
        settings=lambda wildcards: clusterer_settings(study_methods(wildcards)),
        design=SIMULATION["design"],
        seed=SEED,
        code=study_code,
    script:
        "../../scripts/run_study_batch.py"


rule gather_study:
    input:
        study_outputs,
    output:
        ari="results/simulation/ari.tsv",
        medians="results/simulation/medians.tsv",
    log:
        "results/logs/simulation/gather.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 20),
        runtime=growing(10),
    params:
        code=code_hash("gather_study.py"),
    script:
        "../../scripts/gather_study.py"


rule simulate_examples:
    output:
        **example_tables("variogram", "fields", "strips", "strip_variograms", "moments"),
    log:
        "results/logs/simulation/examples.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500),
        runtime=growing(10),
    params:
        design=SIMULATION["design"],
        seed=SEED,
        code=code_hash("simulate_examples.py"),
    script:
        "../../scripts/simulate_examples.py"


rule simulation:
    input:
        "results/simulation/ari.tsv",
