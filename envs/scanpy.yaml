# The papers' methods.
channels: [conda-forge]
dependencies:
  - python=3.11
  - anndata=0.12.19
  - charset-normalizer
  - contourpy=1.3.3
  - h5py=3.16.0
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=2.3.3
  - pillow=12.3.0
  - pyarrow=25.0.0
  - python-igraph=1.0.0
  - scanpy=1.11.5
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - shapely=2.1.2
  - threadpoolctl=3.7.0
  - umap-learn=0.5.12
  - zarr=3.1.6
