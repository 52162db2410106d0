# Every analysis in regionwise.analyses, in one job.

for kind, layout in LAYOUTS.items():

    rule:
        name:
            f"annotate_{kind}"
        input:
            unpack(each(PROJECT.analysis_files)),
            prepared=layout.prepared,
            sidecars=[f"{layout.work}regions.h5"],
            regions=layout.editable,
        output:
            tables=layout.tables(*layout.pipeline.tables),
            sidecar=f"{layout.work}analyses.h5",
        log:
            f"{layout.logs}/annotate.log",
        benchmark:
            f"{layout.logs}/annotate.tsv"
        wildcard_constraints:
            sample=one_of(PROJECT.names(kind)),
        conda:
            environment("annotate")
        threads: by_size
        resources:
            mem_mb=growing(1500, 3),
            runtime=growing(15, 0.02),
        params:
            settings=each(PROJECT.analysis_settings),
            content=each(lambda sample: list(map(fingerprint, PROJECT.analysis_files(sample).values()))),
            code=code("samples/annotate.py", "analyses/*.py"),
        script:
            "../../../scripts/samples/annotate.py"
