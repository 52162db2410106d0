# Real images through each of Prasad 2022's methods.


rule prepare_variant:
    input:
        each(lambda sample: sample.files),
    output:
        "results/work/{sample}/{variant}/prepared.h5ad",
    log:
        "results/logs/samples/{sample}/{variant}/prepare.log",
    wildcard_constraints:
        variant=one_of(msi_plan.VARIANTS),
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500, 5),
        runtime=growing(15, 0.02),
    params:
        options=STUDY.variant_options,
        settings=STUDY.variant_filters,
        content=each(lambda sample: fingerprint(sample.files)),
        code=code("studies/prepare_variant.py", MSI),
    script:
        "../../../scripts/studies/prepare_variant.py"


rule segment_image:
    input:
        msi_plan.variant_input,
    output:
        maps="results/work/{sample}/{variant}/{space}_{n_regions}.maps.tsv",
        curves="results/work/{sample}/{variant}/{space}_{n_regions}.curves.tsv",
    log:
        "results/logs/samples/{sample}/{variant}/{space}_{n_regions}.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000, 3),
        runtime=growing(60, 0.2),
    params:
        space=msi_plan.space_options,
        methods=msi_plan.space_methods,
        with_curves=lambda wildcards: msi_plan.has_curves(wildcards.variant, wildcards.space),
        settings=lambda wildcards: STUDY.settings_of(msi_plan.space_methods(wildcards)),
        seed=SEED,
        code=code("studies/segment_image.py", MSI),
    script:
        "../../../scripts/studies/segment_image.py"
