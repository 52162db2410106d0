# Regions that mean the same in every sample, and conditions compared within them.


rule joint_regions:
    input:
        prepared=expand("results/work/{sample}/prepared.h5ad", sample=PROJECT.joint_samples),
        qc=expand("results/samples/{sample}/qc.tsv", sample=PROJECT.joint_samples),
    output:
        regions="results/joint/regions.tsv",
        search="results/joint/region_search.tsv",
        markers="results/joint/markers.tsv",
        conditions="results/joint/conditions.tsv",
        sums="results/joint/region_sums.h5ad",
        png=report("results/joint/regions.png", caption="../../report/joint_figure.rst", category="Joint run"),
        pdf="results/joint/regions.pdf",
        plan=outdated.JOINT_RECORD,
    log:
        "results/logs/joint/regions.log",
    benchmark:
        "results/logs/joint/regions.tsv"
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(15, 0.05),
    params:
        plan=PROJECT.joint_plan,
        data=PROJECT.data_note(PROJECT.joint_samples),
        code=code("samples/joint_regions.py"),
    script:
        "../../../scripts/samples/joint_regions.py"


rule joint:
    input:
        layout.JOINT_FILES,
