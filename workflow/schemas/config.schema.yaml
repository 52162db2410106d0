$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's settings. `x-tables` allows the names in a table of methods, and `x-also` further ones.
type: object
additionalProperties: false
properties:
  samples: { type: string }
  gene_sets: &names { type: array, items: { type: string } }
  cell_types: *names
  data_mirror: &optional_name { type: [string, "null"] }
  compounds: *optional_name
  covariates: *names
  manual: { type: array, items: { x-tables: [studies.manual.TABLES] } }
  seed: { type: integer, minimum: 0, maximum: 2000000000 }
  joint: { type: boolean }

  qc:
    type: object
    additionalProperties: false
    properties:
      min_counts: { type: [number, string], minimum: 0, pattern: ^auto$ }
      max_mito_fraction: { type: [number, string], minimum: 0, maximum: 1, pattern: ^auto$ }
      min_spots: { type: [integer, string], minimum: 1, pattern: ^auto$ }

  stereo_seq:
    type: object
    additionalProperties: false
    properties:
      bin_size: { type: [integer, string], minimum: 1, pattern: ^auto$ }

  regions:
    type: object
    additionalProperties: false
    properties:
      method: &region_method { x-tables: [regions.METHODS] }
      n_regions: &optional_number { type: [integer, "null"], minimum: 1 }
      reduction: &reduction { type: [string, "null"], x-also: [null, none], x-tables: [reduce.METHODS] }
      n_components: *optional_number
      perplexity: { type: number, minimum: 1 }
      variable_fraction: { type: number, exclusiveMinimum: 0, maximum: 1 }
      domains:
        type: object
        additionalProperties: false
        properties:
          max_regions: { type: integer, minimum: 1, maximum: 100 }
          max_subregions: { type: integer, minimum: 0, maximum: 1000 }
      mist:
        type: object
        additionalProperties: false
        properties:
          min_size: { type: [integer, "null"], minimum: 1 }
          sigma: { type: number, minimum: 0 }
          min_coverage: { type: number, minimum: 0, maximum: 1 }
      sasa:
        type: object
        additionalProperties: false
        properties:
          radius: { type: integer, minimum: 1, maximum: 10 }
      bayesspace: &bayesspace
        type: object
        additionalProperties: false
        properties:
          iterations: { type: integer, minimum: 10 }
      bayesspace_comparable: *bayesspace

  msi:
    type: object
    additionalProperties: false
    properties:
      binning:
        type: object
        additionalProperties: false
        properties:
          bin_width: { type: [number, "null"], exclusiveMinimum: 0 }
          align_ppm: { type: [number, "null"], minimum: 1 }
          centroided: { type: [boolean, "null"] }
          window: { type: integer, minimum: 3 }
          min_snr: { type: number, minimum: 0 }
      filter:
        type: object
        additionalProperties: false
        properties:
          mask: { type: [number, string], pattern: ^(auto|none|density)$ }
          matrix_ratio: { type: number, exclusiveMinimum: 0 }
          min_pixel_fraction: { type: [number, string], minimum: 0, maximum: 1, pattern: ^auto$ }
          normalisation: { type: [number, string], pattern: ^(tic|rms|none)$ }
          smooth: { type: boolean }
      regions:
        type: object
        additionalProperties: false
        properties:
          method: *region_method
          n_regions: *optional_number
          reduction: *reduction
          n_components: *optional_number

  markers:
    type: object
    additionalProperties: false
    properties:
      test: { enum: [auto, rank_sum] }
      min_fold_change: { type: number, minimum: 1 }
      max_p_adjusted: { type: number, exclusiveMinimum: 0, maximum: 1 }
      correct_ties: { type: boolean }

  enrichment:
    type: object
    additionalProperties: false
    properties:
      synonyms: { type: boolean }

  identities:
    type: object
    additionalProperties: false
    properties:
      polarity: { enum: [positive, negative, null] }
      ppm: { type: number, exclusiveMinimum: 0, maximum: 1000 }
      adducts: *names

  impute:
    type: object
    additionalProperties: false
    properties:
      method: { x-also: [none], x-tables: [denoise.METHODS] }
      counts:
        type: object
        additionalProperties: false
        properties:
          max_rank: { type: integer, minimum: 1, maximum: 500 }
      mist:
        type: object
        additionalProperties: false
        properties:
          batches: { type: integer, minimum: 1 }

  figures:
    type: object
    additionalProperties: false
    properties:
      features: { type: array, items: { type: string }, maxItems: 48 }

  benchmarks:
    type: object
    additionalProperties: false
    properties:
      holdout: *names
      thinning: *names
      false_correlation: *names
      regions: *names
      solver: *names
      threads: *names
      pages: *names
      denoisers: { type: array, items: { x-also: ["*"], x-tables: [denoise.METHODS] } }
      denoising_peers: { type: array, items: { x-tables: [studies.benchmarks.DENOISING_PEERS] } }
      region_methods: { type: array, items: { x-also: ["*"], x-tables: [regions.METHODS] } }
      region_peers: { type: array, items: { x-tables: [studies.benchmarks.REGION_PEERS] } }
      only:
        type: object
        propertyNames:
          x-tables: [denoise.METHODS, regions.METHODS, studies.benchmarks.DENOISING_PEERS, studies.benchmarks.REGION_PEERS]
        additionalProperties: *names
      silhouettes_at: { enum: [mist, labels] }
      joint: { type: array, items: *names }
      seeds: { type: integer, minimum: 1 }
      label_files:
        type: object
        propertyNames: { pattern: "^[A-Za-z0-9_]+$" }
        additionalProperties: { type: string }
      ignored_labels: *names
      baseline: { deprecated: true } # without effect

  simulation:
    type: object
    additionalProperties: false
    properties:
      replicates: { type: integer, minimum: 1 }
      batch_size: { type: integer, minimum: 1 }
      scenarios: &scenarios { type: array, items: { x-also: ["*"], x-tables: [studies.msi.scenarios.MEAN_SCENARIOS] } }
      four_cluster_scenarios: *scenarios
      tsne_scenarios: *scenarios
      tsne_replicates: { type: [integer, "null"], minimum: 0 }
      design:
        type: object
        additionalProperties: false
        properties:
          side: { type: integer, minimum: 16, maximum: 152, multipleOf: 4 }
          model: { enum: [spherical, exponential, gaussian] }
          nugget: { type: number, minimum: 0, maximum: 1 }
          angle: { type: number }
          ratio: { type: number, exclusiveMinimum: 0, maximum: 1 }
          skewness: { type: number }
          kurtosis: { type: number }
          further_clusters:
            type: array
            minItems: 3
            maxItems: 3
            items:
              type: array
              minItems: 2
              maxItems: 2
              items: { type: array, minItems: 2, maxItems: 2, items: { type: number, exclusiveMinimum: 0 } }

  papers:
    type: object
    additionalProperties: false
    properties:
      targets:
        type: array
        items:
          type: string
          pattern: ^(mist_fig[2-5]|msi_fig[13-6]|msi_figs[2-8]|reproduction)$
      mist_fig2: &example_and_samples
        type: object
        additionalProperties: false
        properties: { sample: *optional_name, gene: *optional_name, samples: *names }
      mist_fig3: *example_and_samples
      mist_fig4:
        type: object
        additionalProperties: false
        properties: { control: *optional_name, disease: *optional_name, cortex: *names, genes: *names }
      mist_fig5:
        type: object
        additionalProperties: false
        properties:
          sample: *optional_name
          pairs:
            type: array
            minItems: 1
            items: { type: array, items: { type: string }, minItems: 2, maxItems: 2 }
      msi_image:
        type: object
        additionalProperties: false
        properties: { sample: *optional_name, n_regions: &clusters { type: integer, minimum: 2 } }
      msi_tumour:
        type: object
        additionalProperties: false
        properties: { sample: *optional_name, n_regions: *clusters, is_the_papers: { type: boolean } }
