channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - squidpy==1.8.2
