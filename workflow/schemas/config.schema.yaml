$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's settings. `x-tables` stands for the names in a table of methods.
type: object
additionalProperties: false
properties:
  samples: { type: string }
  gene_sets: { type: array, items: { type: string } }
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
