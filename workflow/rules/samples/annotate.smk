# Every analysis in regionwise.analyses, in one job. Each modality has its own tables, and so its own rule.

for modality in layout.MODALITIES:

    rule:
        name:
            f"annotate_{modality}"
        input:
            unpack(each(PROJECT.analysis_files)),
            prepared="results/work/{sample}/prepared.h5ad",
            tables=layout.tables("regions"),
            additions=["results/work/{sample}/regions.h5"],
        output:
            tables=layout.tables(*analyses.tables_made(modality)),
            additions="results/work/{sample}/analyses.h5",
        log:
            "results/logs/samples/{sample}/annotate.log",
        benchmark:
            "results/logs/samples/{sample}/annotate.tsv"
        wildcard_constraints:
            sample=one_of(PROJECT.names(modality)),
        conda:
            CORE_ENV
        threads: by_size
        resources:
            mem_mb=growing(1500, 3),
            runtime=growing(15, 0.02),
        params:
            settings=each(PROJECT.analysis_settings),
            code=each(PROJECT.analysis_code),
        script:
            "../../../scripts/samples/annotate.py"
