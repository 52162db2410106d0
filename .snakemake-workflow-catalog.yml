usage:
  mandatory-flags:
    desc: Name your sample sheet. Without one, the workflow runs its simulated demo.
    flags: --config samples=my_samples.tsv
  software-stack-deployment:
    conda: true
  report: true
