# The defaults. config/README.md explains every setting.
samples: config/demo.tsv
gene_sets: []
data_mirror: null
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
  bayesspace:
    iterations: 10000
  bayesspace_comparable:
    iterations: 10000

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

benchmarks:
  holdout: []
  thinning: []
  false_correlation: []
  regions: []
  denoisers: ["*"]
  denoising_peers: []
  region_methods: [mist, kmeans, hierarchical, leiden, louvain, bayesspace, bayesspace_comparable]
  region_peers: []
  seeds: 3
  label_files: {}
  ignored_labels: [undetermined]

papers:
  targets: []
  mist_fig2: { sample: null, gene: null, samples: ["*"] }
  mist_fig3: { sample: null, gene: null, samples: ["*"] }
  mist_fig4:
    control: null
    disease: null
    cortex: [CTXsp, OLF, ENTI, TE, ECT, PERI, AUD, PTL, RSP, SSp]
    genes: [Clu, Hap1, Sez6]
  mist_fig5:
    sample: null
    pairs: [[Cldn11, Arhgef10], [Gfap, Aqp4]]
