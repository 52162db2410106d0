# The tables of the manual and the README.


rule write_table:
    input:
        lambda wildcards: manual_plan.inputs(PROJECT, wildcards.table),
    output:
        "results/manual/{table}.md",
    log:
        "results/logs/manual/{table}.log",
    wildcard_constraints:
        table=one_of(manual.TABLES),
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1000, 5),
        runtime=growing(10),
    params:
        samples=lambda wildcards: manual_plan.samples(PROJECT, wildcards.table),
        code=code("studies/write_table.py", "studies/manual/*.py", "resources/published_holdout.tsv"),
    script:
        "../../../scripts/studies/write_table.py"


rule manual:
    """Put the tables that the setting `manual` names into the pages of this checkout."""
    input:
        expand("results/manual/{table}.md", table=SETTINGS["manual"]),
    log:
        "results/logs/manual.log",
    localrule: True
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        root=str(ROOT),
    script:
        "../../../scripts/studies/update_manual.py"
