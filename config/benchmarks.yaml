# The accuracy figures of docs/benchmarks.md, at default settings. Run the target `benchmarks` with --sdm conda.
samples: config/benchmarks.tsv

benchmarks:
  holdout: [Melanoma, A1, B1, E1, H1]
  thinning: [Melanoma, H1, MouseBrain, STARmap, VisualCortex]
  false_correlation: [MouseBrain]
  regions: [A1, B1, E1, H1, DLPFC, DLPFC_151673, DLPFC_151675, Bulb, STARmap, VisualCortex]
  denoising_peers: [magic, magic_sqrt, saver, deepimpute, deepimpute_cpm]
  region_peers: [spagcn, stagate, banksy, banksy_cells]
