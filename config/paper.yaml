# Both papers in full, from downloads. Run it with --sdm conda, on a cluster.
samples: config/paper.tsv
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
  bayesspace: { iterations: 50000 }
  bayesspace_comparable: { iterations: 50000 }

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
  holdout: &thirteen
    - Melanoma
    - MouseWT
    - MouseAD
    - Prostate
    - Human_Breast_Cancer_BAS1
    - Human_Breast_Cancer_BAS2
    - Human_Breast_Cancer_Ductal_Carcinoma_FFPE
    - Human_Colorectal_Cancer
    - Human_Glioblastoma
    - Human_Invasive_Ductal_Carcinoma
    - Human_Ovarian_Cancer
    - Human_Prostate_Cancer_Acinar_Cell_Carcinoma_FFPE
    - Human_Prostate_Cancer_Adenocarcinoma_FFPE
  thinning: *thirteen
  false_correlation: *thirteen
  regions: ["*"]
  denoising_peers: [magic, magic_sqrt, saver, deepimpute, deepimpute_cpm]
  region_peers: [spagcn, stagate, banksy, graphst]

msi:
  binning: { bin_width: 0.1, align_ppm: null, centroided: null, window: 3, min_snr: 0 }
  # The paper picks an ion of the tissue by eye for its mask. This one covers the bladder.
  filter: { mask: 848.556, matrix_ratio: 0.5, min_pixel_fraction: 0.2, normalisation: tic, smooth: true }
  regions: { method: gmm, reduction: mnf, n_components: 6 }

simulation:
  replicates: 100
  tsne_replicates: null
  tsne_scenarios: ["*"]
  four_cluster_scenarios: ["*"]

papers:
  targets:
    - mist_fig2
    - mist_fig3
    - mist_fig4
    - mist_fig5
    - msi_fig1
    - msi_fig3
    - msi_fig4
    - msi_fig5
    - msi_fig6
    - msi_figs2
    - msi_figs3
    - msi_figs4
    - msi_figs5
    - msi_figs6
    - msi_figs8
    - reproduction
  mist_fig2: { sample: Melanoma, gene: SFRP1, samples: *thirteen }
  mist_fig3: { sample: Melanoma, gene: GAPDH, samples: *thirteen }
  mist_fig4: { control: MouseWT, disease: MouseAD }
  mist_fig5: { sample: MouseWT }
