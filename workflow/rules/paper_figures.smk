# The papers' figures, each a named target, and the check of their claims.


rule draw_paper_figure:
    input:
        unpack(lambda wildcards: PAPER_TABLES[wildcards.figure]()),
    output:
        png=report(
            "results/figures/{figure}.png",
            caption="../report/paper_figure.rst",
            category="Papers",
            labels={"figure": "{figure}"},
        ),
        pdf="results/figures/{figure}.pdf",
    log:
        "results/logs/paper/{figure}.log",
    wildcard_constraints:
        figure=one_of(PAPER_TABLES),
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 5),
        runtime=growing(10),
    params:
        module=figure_module,
        data=figure_data,
        options=figure_options,
        code=lambda wildcards: code_hash("draw_figure.py", figure_module(wildcards)),
    script:
        "../../scripts/draw_figure.py"


for name in PAPER_TABLES:

    rule:
        name:
            name
        input:
            f"results/figures/{name}.pdf",
            f"results/figures/{name}.png",


rule reproduction:
    input:
        unpack(claim_tables),
        claims=ancient(ROOT / "resources/claims.tsv"),
        introduction=ancient(ROOT / "resources/reproduction_introduction.md"),
    output:
        table="results/reproduction.tsv",
        page="results/reproduction.md",
    log:
        "results/logs/paper/reproduction.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1000, 5),
        runtime=growing(10),
    params:
        samples=claim_samples,
        originals=original_samples,
        code=code_hash("check_claims.py", files=("resources/claims.tsv", "resources/reproduction_introduction.md")),
    script:
        "../../scripts/check_claims.py"
