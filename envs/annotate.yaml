# Markers, names, gene sets and the other analyses.
channels: [conda-forge]
dependencies:
  - python=3.11
  - anndata=0.12.19
  - charset-normalizer
  - contourpy=1.3.3
  - h5py=3.16.0
  - matplotlib-base=3.11.2
  - molmass=2026.1.8
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=2.3.3
  - pillow=12.3.0
  - pyarrow=25.0.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - shapely=2.1.2
  - threadpoolctl=3.7.0
  - zarr=3.1.6
  - pip
  - pip:
      - gseapy==1.3.1
