# The tables of speed in docs/benchmarks.md, on melanoma and on simulations.
samples: config/speed.tsv
manual: [patterns, speed, libraries]

benchmarks:
  solver: [Melanoma]
