# The tables of speed in docs/benchmarks.md, on small real samples and simulations.
samples: config/speed.tsv
gene_sets: [download:gene_sets/h.all.v7.0.symbols.gmt]
manual: [patterns, speed, libraries]

benchmarks:
  solver: [Melanoma]
