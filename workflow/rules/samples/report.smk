# What people open: a page for each sample and for the joint run, an index of them, and exports for other tools.

for kind, layout in LAYOUTS.items():
    place = {"category": "Joint run"} if layout is JOINT else {"category": "Samples", "subcategory": "{sample}"}

    rule:
        name:
            f"report_{kind}"
        input:
            prepared=layout.prepared,
            sidecars=each(PROJECT.sidecars),
            regions=layout.editable,
            qc=each(PROJECT.qc_tables),
            tables=layout.tables(*layout.pipeline.tables),
        output:
            [
                report(png, caption="../../report/sample_figure.rst", labels={"figure": name}, **place)
                for name, png in layout.figures("png").items()
            ],
            list(layout.figures("pdf").values()),
            layout.exports,
            page=report(layout.page, caption="../../report/sample_report.rst", labels={"figure": "report"}, **place),
            summary=layout.summary,
        log:
            f"{layout.logs}/report.log",
        benchmark:
            f"{layout.logs}/report.tsv"
        wildcard_constraints:
            sample=one_of(PROJECT.names(kind)),
        conda:
            environment("report")
        threads: by_size
        resources:
            mem_mb=growing(2500, 4),
            runtime=growing(15, 0.05),
        params:
            settings=each(PROJECT.all_settings),
            source=each(PROJECT.source),
            captions={name: figure.label for name, figure in layout.pipeline.figures.items()},
            code=code("samples/write_report.py", "analyses/*.py", "plot/*.py", "report/*.py", "report/templates/**/*.*"),
        script:
            "../../../scripts/samples/write_report.py"


rule write_index:
    input:
        summaries=[PROJECT.layout(sample).summary for sample in SAMPLES.values()],
        joint=[JOINT.page] if HAS_JOINT else [],
    output:
        "results/index.html",
    log:
        "results/logs/index.log",
    localrule: True
    conda:
        environment("report")
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        problems=PROJECT.sheet.problems,
        code=code("samples/write_index.py", "report/pages.py", "report/templates/*.*"),
    script:
        "../../../scripts/samples/write_index.py"
