# MIST as published (Wang et al. 2022), whatever the defaults are. The count floor suits deep slides only.
qc:
  min_counts: 1500
  max_mito_fraction: 0.3
  min_spots: 10

regions:
  method: mist
  reduction: pca
  n_components: 30
  variable_fraction: 0.8
  mist:
    min_size: null
    sigma: 0.1
    min_coverage: 0.5

markers:
  test: rank_sum
  min_fold_change: 1.5
  max_p_adjusted: 0.01
  correct_ties: false

enrichment:
  synonyms: false

impute:
  method: mist
  mist:
    batches: 5
