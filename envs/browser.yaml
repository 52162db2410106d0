channels: [conda-forge]
dependencies:
  - python=3.11
  - pandas=2.3.3
  - pyarrow=25.0.0
  - threadpoolctl
  - pip
  - pip:
      - playwright
