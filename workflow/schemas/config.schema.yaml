$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's settings. `x-tables` stands for the names in a table of methods.
type: object
additionalProperties: false
properties:
  samples: { type: string }
  gene_sets: &names { type: array, items: { type: string } }
  data_mirror: &optional_name { type: [string, "null"] }
  seed: { type: integer, minimum: 0, maximum: 2000000000 }

  qc:
    type: object
    additionalProperties: false
    properties:
      min_counts: { type: [number, string], minimum: 0, pattern: ^auto$ }
      max_mito_fraction: { type: [number, string], minimum: 0, maximum: 1, pattern: ^auto$ }
      min_spots: { type: [integer, string], minimum: 1, pattern: ^auto$ }

  regions:
    type: object
    additionalProperties: false
    properties:
      method: { x-tables: [regions.METHODS] }
      n_regions: { type: [integer, "null"], minimum: 1 }
      reduction: { enum: [none], x-tables: [reduce.METHODS] }
      n_components: { type: [integer, "null"], minimum: 1 }
      variable_fraction: { type: number, exclusiveMinimum: 0, maximum: 1 }
      mist:
        type: object
        additionalProperties: false
        properties:
          min_size: { type: [integer, "null"], minimum: 1 }
          sigma: { type: number, minimum: 0 }
          min_coverage: { type: number, minimum: 0, maximum: 1 }
      bayesspace: &bayesspace
        type: object
        additionalProperties: false
        properties:
          iterations: { type: integer, minimum: 10 }
      bayesspace_comparable: *bayesspace

  markers:
    type: object
    additionalProperties: false
    properties:
      min_fold_change: { type: number, minimum: 1 }
      max_p_adjusted: { type: number, exclusiveMinimum: 0, maximum: 1 }
      correct_ties: { type: boolean }

  impute:
    type: object
    additionalProperties: false
    properties:
      method: { enum: [none], x-tables: [denoise.METHODS] }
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
      denoisers: { type: array, items: { enum: ["*"], x-tables: [denoise.METHODS] } }
      denoising_peers: { type: array, items: { x-tables: [evaluate.DENOISING_PEERS] } }
      region_methods: { type: array, items: { enum: ["*"], x-tables: [regions.METHODS] } }
      region_peers: { type: array, items: { x-tables: [evaluate.REGION_PEERS] } }
      seeds: { type: integer, minimum: 1 }
      label_files:
        type: object
        propertyNames: { pattern: "^[A-Za-z0-9_]+$" }
        additionalProperties: { type: string }
      ignored_labels: *names

  papers:
    type: object
    additionalProperties: false
    properties:
      targets:
        type: array
        items:
          enum: [mist_fig2, mist_fig3, mist_fig4, mist_fig5, reproduction]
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
