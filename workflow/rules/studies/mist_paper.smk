# The tables behind the figures of Wang 2022.


rule summarise_holdout:
    input:
        holdout=lambda wildcards: PAPERS.per_sample("mist_fig3", "holdout"),
        details=lambda wildcards: PAPERS.per_sample("mist_fig3", "holdout_details"),
    output:
        tests="results/paper/holdout_tests.tsv",
        sparsity="results/paper/holdout_by_sparsity.tsv",
    log:
        "results/logs/paper/summarise_holdout.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1000, 10),
        runtime=growing(10),
    params:
        code=code("studies/summarise_holdout.py", MIST, SCORING),
    script:
        "../../../scripts/studies/summarise_holdout.py"


rule holdout_example:
    input:
        "results/work/{sample}/raw.h5ad",
    output:
        "results/work/{sample}/holdout_example.tsv",
    log:
        "results/logs/samples/{sample}/holdout_example.log",
    conda:
        STUDY_ENV
    threads: 8
    resources:
        mem_mb=growing(2000, 20),
        runtime=growing(20, 1),
    params:
        gene=PAPERS.settings["mist_fig3"]["gene"],
        seed=SEED,
        code=code("studies/holdout_example.py", MIST, SCORING),
    script:
        "../../../scripts/studies/holdout_example.py"


rule compare_cortices:
    input:
        control=PAPERS.result("mist_fig4", "control"),
        disease=PAPERS.result("mist_fig4", "disease"),
    output:
        umap="results/paper/cortex_umap.tsv",
        tests="results/paper/cortex_tests.tsv",
        examples="results/paper/cortex_examples.tsv",
    log:
        "results/logs/paper/compare_cortices.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000, 5),
        runtime=growing(20),
    params:
        cortex=PAPERS.settings["mist_fig4"]["cortex"],
        genes=PAPERS.settings["mist_fig4"]["genes"],
        seed=SEED,
        code=code("studies/compare_cortices.py", MIST, SCORING),
    script:
        "../../../scripts/studies/compare_cortices.py"


rule correlate_pairs:
    input:
        result=PAPERS.result("mist_fig5"),
        atlas=ancient(ROOT / "resources/allen_brain_atlas.tsv"),
    output:
        values="results/paper/pair_values.tsv",
        correlations="results/paper/pair_correlations.tsv",
    log:
        "results/logs/paper/correlate_pairs.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1000, 2),
        runtime=growing(10),
    params:
        pairs=PAPERS.settings["mist_fig5"]["pairs"],
        code=code("studies/correlate_pairs.py", MIST, SCORING, "resources/allen_brain_atlas.tsv"),
    script:
        "../../../scripts/studies/correlate_pairs.py"
