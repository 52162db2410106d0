# Snakemake applies this profile to every run of the workflow.
keep-going: true # a bad sample does not stop the good ones
rerun-incomplete: true
# Each rule has a hash of its code among its params. Snakemake's own trigger goes by file times, which a reinstall changes.
rerun-triggers: [mtime, params, input, software-env]
scheduler: greedy # the default solves an integer program before every job
