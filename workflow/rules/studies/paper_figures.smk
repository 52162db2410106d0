# The papers' figures, each a named target, and the check of their claims.


rule select_features:
    input:
        prepared="results/work/{sample}/prepared.h5ad",
        sidecars=[f"{SAMPLE.work}regions.h5"],
        regions=SAMPLE.editable,
        markers=SAMPLE.tables("markers"),
    output:
        "results/work/{sample}/shown.h5ad",
    log:
        "results/logs/samples/{sample}/select_features.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1000, 2),
        runtime=growing(10),
    params:
        chosen=PAPERS.shown,
        code=code("studies/select_features.py", "analyses/shown.py"),
    script:
        "../../../scripts/studies/select_features.py"


rule draw_paper_figure:
    input:
        unpack(lambda wildcards: PAPERS.tables(wildcards.figure)),
    output:
        png=report(
            "results/figures/{figure}.png",
            caption="../../report/paper_figure.rst",
            category="Papers",
            labels={"figure": "{figure}"},
        ),
        pdf="results/figures/{figure}.pdf",
    log:
        "results/logs/paper/{figure}.log",
    wildcard_constraints:
        figure=one_of(paper_plan.DRAWN_BY),
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1500, 5),
        runtime=growing(10),
    params:
        module=paper_plan.figure_module,
        data=PAPERS.data_note,
        options=paper_plan.figure_options,
        code=code("studies/draw_figure.py", MIST, MSI, "studies/*/figures/*.py", "plot/*.py"),
    script:
        "../../../scripts/studies/draw_figure.py"


for name in paper_plan.DRAWN_BY:

    rule:
        name:
            name
        input:
            f"results/figures/{name}.pdf",
            f"results/figures/{name}.png",


rule reproduction:
    input:
        unpack(PAPERS.claim_tables),
        claims=ancient(ROOT / "resources/claims.tsv"),
    output:
        table="results/reproduction.tsv",
        page="results/reproduction.md",
    log:
        "results/logs/paper/reproduction.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(1000, 5),
        runtime=growing(10),
    params:
        samples=PAPERS.claim_samples,
        originals=PAPERS.originals,
        is_own_design=PAPERS.has_the_papers_design,
        code=code(
            "studies/check_claims.py",
            MIST,
            MSI,
            "studies/reproduction.py",
            "resources/claims.tsv",
            "resources/published_holdout.tsv",
        ),
    script:
        "../../../scripts/studies/check_claims.py"
