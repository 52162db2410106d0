# regionwise's settings, at their defaults. config/README.md in its manual explains every one.
samples: config/demo.tsv # the sample sheet
gene_sets: [] # GMT files, for enrichment
cell_types: [] # your own lists of markers, for naming regions
compounds: null # a table of formulas or masses, for putative identities of ions
seed: 0
joint: false # also find regions shared by all samples, and compare conditions
covariates: [] # columns of the sheet that this comparison allows for

qc: # for counts; "auto" drops only empty spots and clear outliers
  min_counts: auto
  max_mito_fraction: auto
  min_spots: auto # in which a gene must be seen

stereo_seq:
  bin_size: auto # the file's cells, or else bins of 50 nanoballs; a number gives bins of that side

msi:
  binning:
    bin_width: null # in Da; by default, peaks are aligned at the file's own mass accuracy
    align_ppm: null # or within this tolerance
    centroided: null # null takes the file's word
    window: 3 # of the search for a profile's peaks
    min_snr: 0
  filter:
    mask: auto # or none, or the m/z of an ion that marks the tissue
    matrix_ratio: 0.5
    min_pixel_fraction: auto # or the share of pixels under which a channel is dropped
    normalisation: tic # or rms, none, or the m/z of a reference ion
    smooth: true # keep a 3 x 3 median of each ion image
  regions: {} # changes to the next section, for MSI samples only

regions:
  method: domains # or mist, gmm, kmeans, ...
  n_regions: null # null lets the method choose
  reduction: null # these four are for methods other than domains; null goes by modality
  n_components: null
  variable_fraction: 0.8
  perplexity: 30
  domains:
    max_regions: 20
    max_subregions: 60 # 0 for none
  mist:
    min_size: null
    sigma: 0.1
    min_coverage: 0.5
  sasa:
    radius: 1
  bayesspace:
    iterations: 10000
  bayesspace_comparable:
    iterations: 10000

markers:
  test: auto # or rank_sum, as in the papers
  min_fold_change: 1.5
  max_p_adjusted: 0.01
  correct_ties: true

enrichment:
  synonyms: true # a gene set may name a gene by a former symbol or an alias

identities: # of ions, if compounds are given
  polarity: null # or positive, or negative; null takes the file's word, or clear evidence in the masses
  ppm: 5
  adducts: [] # such as ["+H", "+K"]; by default, all the common ones

impute:
  method: counts # or mist, or none
  counts:
    max_rank: 50
  mist:
    batches: 5

figures:
  features: [] # genes or m/z values to draw; by default, the leading markers

# Benchmarks and the papers' figures
data_mirror: null
manual: []

benchmarks:
  holdout: []
  thinning: []
  false_correlation: []
  regions: []
  solver: []
  threads: []
  pages: []
  denoisers: ["*"]
  denoising_peers: []
  region_methods: [domains, mist, kmeans, hierarchical, leiden, louvain, bayesspace, bayesspace_comparable]
  region_peers: []
  only: {}
  seeds: 3
  silhouettes_at: mist
  joint: []
  label_files: {}
  ignored_labels: [undetermined]

simulation:
  replicates: 5
  batch_size: 28
  scenarios: ["*"]
  four_cluster_scenarios: [VarMod_10_10]
  tsne_scenarios: [VarMod_10_10]
  tsne_replicates: 1
  design:
    side: 80
    model: spherical
    nugget: 0
    angle: 0
    ratio: 0.5
    skewness: 2
    kurtosis: 7
    further_clusters: [[[20, 0.2], [20, 0.4]], [[15, 0.1], [5, 0.1]], [[15, 0.2], [5, 0.4]]]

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
  msi_image: { sample: null, n_regions: 6 }
  msi_tumour: { sample: null, n_regions: 5, is_the_papers: false }
