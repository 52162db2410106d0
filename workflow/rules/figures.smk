# Each sample's figures. A figure is the function `draw` of the module `regionwise.plot.<figure>`.


rule draw_sample_figure:
    input:
        unpack(lambda wildcards: tables_of(wildcards.sample, *SAMPLE_FIGURES[wildcards.figure])),
    output:
        png=report(
            "results/samples/{sample}/figures/{figure}.png",
            caption="../report/sample_figure.rst",
            category="Samples",
            subcategory="{sample}",
            labels={"figure": "{figure}"},
        ),
        pdf="results/samples/{sample}/figures/{figure}.pdf",
    log:
        "results/logs/samples/{sample}/draw_{figure}.log",
    conda:
        CORE_ENV
    resources:
        mem_mb=growing(1500, 1),
        runtime=growing(10, 0.02),
    params:
        module=lambda wildcards: f"regionwise.plot.{wildcards.figure}",
        data=lambda wildcards: data_note(wildcards.sample),
        options=lambda wildcards: {"is_counts": not is_msi(wildcards)} if wildcards.figure == "features" else {},
        code=lambda wildcards: code_hash("draw_figure.py", f"regionwise.plot.{wildcards.figure}"),
    script:
        "../../scripts/draw_figure.py"
