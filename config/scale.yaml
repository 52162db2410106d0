# The speed and scale figures of docs/benchmarks.md. Run `benchmarks scale_benchmark` with --cores 1 --sdm conda.
samples: config/scale.tsv

benchmarks:
  thinning: [visium]
  regions: [visium, mixed_cells]
  denoisers: [counts]
  denoising_peers: [magic]
  region_methods: [domains]
  region_peers: [banksy, banksy_cells]
  seeds: 1
