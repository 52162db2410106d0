channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - torch==2.13.0
      - SpaGCN==1.2.7
      - scanpy==1.11.5
      - louvain==0.8.2
      - setuptools<81
