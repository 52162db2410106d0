# Regions that mean the same in every sample, and conditions compared within them.


rule joint_regions:
    input:
        unpack(lambda wildcards: PROJECT.joint_files),
        prepared=expand("results/work/{sample}/prepared.h5ad", sample=PROJECT.joint_samples),
        qc=expand("results/samples/{sample}/qc.tsv", sample=PROJECT.joint_samples),
    output:
        [
            (
                report(file, caption="../../report/joint_figure.rst", category="Joint run")
                if file.endswith("png")
                else file
            )
            for file in layout.JOINT_FILES
        ],
        plan=outdated.JOINT_RECORD,
    log:
        "results/logs/joint/regions.log",
    benchmark:
        "results/logs/joint/regions.tsv"
    conda:
        CORE_ENV
    threads: by_size
    resources:
        mem_mb=growing(1500, 4),
        runtime=growing(15, 0.05),
    params:
        plan=lambda wildcards: PROJECT.joint_plan,
        data=PROJECT.data_note(PROJECT.joint_samples),
        code=lambda wildcards: PROJECT.joint_code,
    script:
        "../../../scripts/samples/joint_regions.py"


rule joint:
    input:
        layout.JOINT_FILES,
