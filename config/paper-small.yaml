# The papers' figures in minutes: small real samples, and built-in methods only.
samples: config/paper-small.tsv
gene_sets:
  - download:gene_sets/enrichr.GO_Biological_Process_2021.gmt
  - download:gene_sets/Cancer_Cell_Line_Encyclopedia.gmt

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
  bayesspace: { iterations: 2000 }
  bayesspace_comparable: { iterations: 2000 }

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

benchmarks:
  thinning: [Melanoma]
  false_correlation: [Melanoma]

msi:
  binning: { bin_width: 0.1, align_ppm: null, centroided: null, window: 3, min_snr: 0 }
  # The paper picks an ion of the tissue by eye for its mask. This one covers the bladder.
  filter: { mask: 848.556, matrix_ratio: 0.5, min_pixel_fraction: 0.2, normalisation: tic, smooth: true }
  regions: { method: gmm, reduction: mnf, n_components: 6 }

simulation:
  replicates: 1
  design: { side: 40 } # a quarter of the paper's pixels

papers:
  targets: [mist_fig2, mist_fig3, mist_fig5, msi_fig1, msi_fig3, msi_fig4, msi_fig5, msi_fig6, reproduction]
  mist_fig2: { sample: Melanoma, gene: SFRP1, samples: &small [Melanoma, A1, B1, E1, H1] }
  mist_fig3: { sample: Melanoma, gene: GAPDH, samples: *small }
  mist_fig5: { sample: MouseBrain }
