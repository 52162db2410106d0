# The cost of a whole run, beside that of version 0.1.0. Run the target `cost_benchmark` from a clone.
samples: config/cost.tsv
gene_sets: [download:gene_sets/h.all.v7.0.symbols.gmt]
