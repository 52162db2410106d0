include: "workflow/Snakefile"


# A default target in an included file does not count, so the entry point names it again.
rule default:
    default_target: True
    input:
        rules.all.input,
