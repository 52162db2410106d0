# Downloads.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pooch=1.9.0
  - tqdm=4.70.1
