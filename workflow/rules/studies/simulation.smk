# The simulation study of Prasad 2022.


rule run_study_batch:
    output:
        "results/simulation/batches/{part}/{clusters}/{replicate}_{batch}.tsv",
    log:
        "results/logs/simulation/{part}/{clusters}/{replicate}_{batch}.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500),
        runtime=growing(10 + 2 * STUDY.settings["batch_size"]),
    params:
        scenarios=STUDY.batch,
        pipelines=lambda wildcards: msi.STUDY_PARTS[wildcards.part],
        settings=lambda wildcards: STUDY.settings_of(msi_plan.study_methods(wildcards)),
        design=STUDY.settings["design"],
        seed=SEED,
        code=code("studies/run_study_batch.py", MSI),
    script:
        "../../../scripts/studies/run_study_batch.py"


rule gather_study:
    input:
        STUDY.outputs,
    output:
        ari="results/simulation/ari.tsv",
        medians="results/simulation/medians.tsv",
    log:
        "results/logs/simulation/gather.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1000, 20),
        runtime=growing(10),
    params:
        code=code("studies/gather_study.py", MSI),
    script:
        "../../../scripts/studies/gather_study.py"


rule simulate_examples:
    output:
        **msi_plan.example_tables("variogram", "fields", "strips", "strip_variograms", "moments"),
    log:
        "results/logs/simulation/examples.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500),
        runtime=growing(10),
    params:
        design=STUDY.settings["design"],
        seed=SEED,
        code=code("studies/simulate_examples.py", MSI),
    script:
        "../../../scripts/studies/simulate_examples.py"


rule simulation:
    input:
        "results/simulation/ari.tsv",
