# Regions that mean the same in every sample, and conditions compared within them.


rule joint_regions:
    input:
        prepared=lambda wildcards: for_samples("results/work/{sample}/prepared.h5ad", JOINT_SAMPLES),
        qc=lambda wildcards: for_samples("results/samples/{sample}/qc.tsv", JOINT_SAMPLES),
    output:
        regions="results/joint/regions.tsv",
        search="results/joint/region_search.tsv",
        markers="results/joint/markers.tsv",
        conditions="results/joint/conditions.tsv",
        sums="results/joint/region_sums.h5ad",
        plan=str(outdated.JOINT_RECORD),
    log:
        "results/logs/joint/regions.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(15, 0.05),
    params:
        plan=JOINT_PLAN,
        code=code_hash("joint_regions.py"),
    script:
        "../../scripts/joint_regions.py"


rule draw_joint_regions:
    input:
        regions="results/joint/regions.tsv",
    output:
        png=report("results/joint/regions.png", caption="../report/joint_figure.rst", category="Joint run"),
        pdf="results/joint/regions.pdf",
    log:
        "results/logs/joint/draw.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 10),
        runtime=growing(10),
    params:
        module="regionwise.plot.joint",
        data=data_note(*JOINT_SAMPLES),
        options={},
        code=code_hash("draw_figure.py", "regionwise.plot.joint"),
    script:
        "../../scripts/draw_figure.py"


rule joint:
    input:
        JOINT_OUTPUTS,
