# Real images through each of Prasad 2022's methods.


rule prepare_variant:
    input:
        lambda wildcards: sample_of(wildcards).files,
    output:
        "results/work/{sample}/{variant}/prepared.h5ad",
    log:
        "results/logs/samples/{sample}/{variant}/prepare.log",
    wildcard_constraints:
        variant=one_of(VARIANTS),
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 5),
        runtime=growing(15, 0.02),
    params:
        options=variant_options,
        content=lambda wildcards: fingerprint(sample_of(wildcards).files),
        settings=lambda wildcards: qc_settings(wildcards) | VARIANTS[wildcards.variant]["filter"],
        code=code_hash("prepare_variant.py"),
    script:
        "../../scripts/prepare_variant.py"


rule segment_image:
    input:
        variant_input,
    output:
        maps="results/work/{sample}/{variant}/{space}_{n_regions}.maps.tsv",
        curves="results/work/{sample}/{variant}/{space}_{n_regions}.curves.tsv",
    log:
        "results/logs/samples/{sample}/{variant}/{space}_{n_regions}.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(2000, 3),
        runtime=growing(60, 0.2),
    params:
        space=space_options,
        methods=space_methods,
        with_curves=lambda wildcards: has_curves(wildcards.variant, wildcards.space),
        settings=lambda wildcards: clusterer_settings(space_methods(wildcards)),
        seed=SEED,
        code=segment_code,
    script:
        "../../scripts/segment_image.py"
