# What people open: a page per sample, an index of them, and exports for other tools.


rule export_tables:
    input:
        unpack(lambda wildcards: tables_of(wildcards.sample, "names", "regions", "markers", "enrichment", "qc")),
    output:
        workbook="results/samples/{sample}/tables.xlsx",
        loupe="results/samples/{sample}/loupe.csv",
    log:
        "results/logs/samples/{sample}/export_tables.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 10),
        runtime=growing(10, 0.2),
    params:
        code=code_hash("export_tables.py"),
    script:
        "../../scripts/export_tables.py"


rule write_report:
    input:
        unpack(
            lambda wildcards: tables_of(
                wildcards.sample, "result", "qc", "regions", "names", "markers", "enrichment", "shown"
            )
        ),
        figures=report_figures,
        marker_record="results/work/{sample}/markers.json",
    output:
        page=report(
            "results/samples/{sample}/report.html",
            caption="../report/sample_report.rst",
            category="Samples",
            subcategory="{sample}",
            labels={"figure": "report"},
        ),
        summary="results/work/{sample}/summary.json",
    log:
        "results/logs/samples/{sample}/write_report.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 0.5),
        runtime=growing(10, 0.01),
    params:
        facts=report_facts,
        code=code_hash("write_report.py"),
    script:
        "../../scripts/write_report.py"


rule write_index:
    input:
        SUMMARIES,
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
        problems=SHEET.problems,
        code=code_hash("write_index.py"),
    script:
        "../../scripts/write_index.py"
