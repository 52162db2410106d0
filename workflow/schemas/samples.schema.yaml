$schema: https://json-schema.org/draft/2020-12/schema
description: One row of the sample sheet. Every cell is text, and empty cells are left out. Other columns are notes or covariates.
type: object
required: [sample, path]
properties:
  sample: { type: string, description: a name }
  path: { type: string, description: a file or a folder }
  modality: { enum: [st, msi], description: st or msi }
  coordinates: { type: string, description: a file }
  labels: { type: string, description: a file or a column's name }
  gene_map: { type: string, description: a file }
  gene_sets: { type: string, description: a GMT file }
  n_regions: { type: string, pattern: '^0*[1-9][0-9]*([.,]0+)?$', description: a whole number above 0 }
  condition: { type: string, description: a name }
  section: { type: string, description: a name }
  regions: { type: string, description: a file or a column's name }
  examples: { type: string, description: a file or a column's name }
  microns_per_unit: { type: string, pattern: '^(?=.*[1-9])[0-9]*[.,]?[0-9]+$', description: a number above 0 }
  polarity: { type: string, description: positive or negative }
  pair: { type: string, description: a name }
