"""Every figure: call the module's `draw` with the rule's named inputs and options."""

from importlib import import_module

import matplotlib as mpl

from regionwise.plot.style import STYLE, save
from regionwise.runner.job import job

with job(snakemake), mpl.rc_context(STYLE):
    figure = import_module(snakemake.params.module).draw(**dict(snakemake.input.items()), **snakemake.params.options)
    save(figure, snakemake.params.data, snakemake.output.png, snakemake.output.pdf)
