channels: [conda-forge]
dependencies:
  - r-base=4.5.3
  - r-saver=1.1.2
