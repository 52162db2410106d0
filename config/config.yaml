# The defaults. config/README.md explains every setting.
samples: config/demo.tsv
gene_sets: []
seed: 0

qc:
  min_counts: auto
  max_mito_fraction: auto
  min_spots: auto

regions:
  method: mist
  n_regions: null
  reduction: pca
  n_components: null
  variable_fraction: 0.8
  mist:
    min_size: null
    sigma: 0.1
    min_coverage: 0.5

markers:
  min_fold_change: 1.5
  max_p_adjusted: 0.01
  correct_ties: true

impute:
  method: mist
  mist:
    batches: 5

figures:
  features: []
