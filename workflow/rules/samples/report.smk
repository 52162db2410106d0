# What people open: a page per sample, an index of them, and exports for other tools.

FINISHED = [file for name, sample in SAMPLES.items() for file in layout.finished(name, [sample.modality])]
IN_SAMPLES = {"category": "Samples", "subcategory": "{sample}"}

for modality in layout.MODALITIES:

    rule:
        name:
            f"report_{modality}"
        input:
            prepared="results/work/{sample}/prepared.h5ad",
            tables=layout.tables("regions", *analyses.tables_made(modality), "qc", "region_search"),
            additions=each(PROJECT.additions),
        output:
            [
                report(png, caption="../../report/sample_figure.rst", labels={"figure": name}, **IN_SAMPLES)
                for name, png in layout.figures(modality, "png").items()
            ],
            list(layout.figures(modality, "pdf").values()),
            **layout.exports(),
            page=report(
                "results/samples/{sample}/report.html",
                caption="../../report/sample_report.rst",
                labels={"figure": "report"},
                **IN_SAMPLES,
            ),
            summary=layout.summary(),
        log:
            "results/logs/samples/{sample}/report.log",
        benchmark:
            "results/logs/samples/{sample}/report.tsv"
        wildcard_constraints:
            sample=one_of(PROJECT.names(modality)),
        conda:
            CORE_ENV
        threads: by_size
        resources:
            mem_mb=growing(2500, 4),
            runtime=growing(15, 0.05),
        params:
            settings=each(PROJECT.all_settings),
            source=each(lambda sample: sample.source),
            captions={name: figure.label for name, figure in analyses.figures_drawn(modality).items()},
            code=each(PROJECT.report_code),
        script:
            "../../../scripts/samples/write_report.py"


rule write_index:
    input:
        list(map(layout.summary, SAMPLES)),
    output:
        "results/index.html",
    log:
        "results/logs/index.log",
    localrule: True
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        problems=PROJECT.sheet.problems,
        code=code("samples/write_index.py"),
    script:
        "../../../scripts/samples/write_index.py"
