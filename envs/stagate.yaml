channels: [conda-forge]
dependencies:
  - python=3.11
  - r-mclust=6.1.3
  - pip
  - pip:
      - torch==2.13.0
      - stagate-modern==1.0.0.post1 # a third party's packaging of the authors' PyTorch version
      - scanpy==1.11.5
      - scikit-misc==0.5.3
      - setuptools<81
