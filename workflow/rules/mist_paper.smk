# The tables behind the figures of Wang 2022.


rule select_marker:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        annotations="results/work/{sample}/regions.h5ad",
        markers="results/samples/{sample}/markers.tsv",
    output:
        "results/work/{sample}/marker.h5ad",
    log:
        "results/logs/samples/{sample}/select_marker.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 2),
        runtime=growing(10),
    params:
        chosen=list(filter(None, [PAPERS["mist_fig2"]["gene"]])),
        code=code_hash("select_marker.py"),
    script:
        "../../scripts/select_marker.py"


rule summarise_holdout:
    input:
        holdout=lambda wildcards: per_sample("mist_fig3", "holdout"),
        details=lambda wildcards: per_sample("mist_fig3", "holdout_details"),
    output:
        tests="results/paper/holdout_tests.tsv",
        sparsity="results/paper/holdout_by_sparsity.tsv",
    log:
        "results/logs/paper/summarise_holdout.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 10),
        runtime=growing(10),
    params:
        code=code_hash("summarise_holdout.py"),
    script:
        "../../scripts/summarise_holdout.py"


rule holdout_example:
    input:
        "results/work/{sample}/raw.h5ad",
    output:
        "results/work/{sample}/holdout_example.tsv",
    log:
        "results/logs/samples/{sample}/holdout_example.log",
    conda:
        CORE_ENV
    threads: 8
    resources:
        mem_mb=growing(2000, 20),
        runtime=growing(20, 1),
    params:
        gene=PAPERS["mist_fig3"]["gene"],
        seed=SEED,
        code=denoising_code("holdout_example.py", "holdout", "mist"),
    script:
        "../../scripts/holdout_example.py"


rule compare_cortices:
    input:
        control=lambda wildcards: f"results/samples/{paper_sample('mist_fig4', 'control')}/result.h5ad",
        disease=lambda wildcards: f"results/samples/{paper_sample('mist_fig4', 'disease')}/result.h5ad",
    output:
        umap="results/paper/cortex_umap.tsv",
        tests="results/paper/cortex_tests.tsv",
        examples="results/paper/cortex_examples.tsv",
    log:
        "results/logs/paper/compare_cortices.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(2000, 5),
        runtime=growing(20),
    params:
        cortex=PAPERS["mist_fig4"]["cortex"],
        genes=PAPERS["mist_fig4"]["genes"],
        seed=SEED,
        code=code_hash("compare_cortices.py"),
    script:
        "../../scripts/compare_cortices.py"


rule correlate_pairs:
    input:
        result=lambda wildcards: f"results/samples/{paper_sample('mist_fig5')}/result.h5ad",
        atlas=ancient(ROOT / "resources/allen_brain_atlas.tsv"),
    output:
        values="results/paper/pair_values.tsv",
        correlations="results/paper/pair_correlations.tsv",
    log:
        "results/logs/paper/correlate_pairs.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 2),
        runtime=growing(10),
    params:
        pairs=PAPERS["mist_fig5"]["pairs"],
        code=code_hash("correlate_pairs.py", files=("resources/allen_brain_atlas.tsv",)),
    script:
        "../../scripts/correlate_pairs.py"
