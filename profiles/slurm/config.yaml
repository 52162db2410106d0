# snakemake --profile profiles/slurm --default-resources slurm_account=... slurm_partition=...
executor: slurm
jobs: 100
retries: 2 # each try doubles a job's memory and time
latency-wait: 60 # shared file systems show new files late
slurm-pass-command-as-script: true # one shell fewer reads the samples' names
