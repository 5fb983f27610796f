# For tools/test_install: the installer, and what dask_predict.py needs. Its Python is not the build's.
channels:
  - conda-forge
dependencies:
  - python=3.14=*_cp314
  - dask-core
  - distributed
  - narwhals=2
  - pandas=3
  - pyarrow-core
  - libarrow-dataset
  - scikit-learn=1.9
  - uv
