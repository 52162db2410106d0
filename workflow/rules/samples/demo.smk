# Simulated inputs for the demo. They are made only if the sheet names them.


rule simulate_visium:
    output:
        folder=directory("results/simulated/visium"),
        labels="results/simulated/visium_labels.tsv",
        gene_sets="results/simulated/programmes.gmt",
    log:
        "results/logs/simulate_visium.log",
    conda:
        environment("core")
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        code=code("samples/simulate_visium.py"),
    script:
        "../../../scripts/samples/simulate_visium.py"


rule simulate_msi:
    output:
        imzml="results/simulated/maldi.imzML",
        ibd="results/simulated/maldi.ibd",
        labels="results/simulated/maldi_labels.tsv",
    log:
        "results/logs/simulate_msi.log",
    conda:
        environment("core")
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        code=code("samples/simulate_msi.py"),
    script:
        "../../../scripts/samples/simulate_msi.py"
