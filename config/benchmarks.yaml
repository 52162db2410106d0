# The accuracy tables of docs/benchmarks.md, at default settings.
samples: config/benchmarks.tsv
manual: [regions, stability, tuning, simulated_regions, joint, cohorts, thinning, false_correlation]

benchmarks:
  thinning: [Melanoma, MouseBrain, H1, STARmap, VisualCortex]
  false_correlation: [MouseBrain]
  regions: [A1, B1, E1, H1, DLPFC_151510, DLPFC_151673, DLPFC_151675, Bulb, STARmap, VisualCortex]
  joint: [[DLPFC_151673, DLPFC_151675], [A1, B1, E1, H1]]
  denoisers: [counts, counts_nonspatial, mist, depth_mean, observed]
  denoising_peers: [magic, magic_sqrt, deepimpute]
  region_methods: [domains, mist, kmeans, leiden, bayesspace]
  region_peers: [banksy, banksy_cells, spagcn, stagate, graphst, graphst_unrefined, cellcharter]
  silhouettes_at: labels
  only:
    cellcharter: [STARmap, VisualCortex] # single cells
    graphst: [A1, B1, E1, H1, DLPFC_151510, DLPFC_151673, DLPFC_151675, STARmap, VisualCortex]
    graphst_unrefined: [Bulb] # refining erases its thin layers
