channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - pybanksy==1.3.5
      - scanpy==1.11.5
      - scikit-misc==0.5.3
      - setuptools<81
