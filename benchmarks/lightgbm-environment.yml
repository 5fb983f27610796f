# The peer of //benchmarks:queries, and what our package needs. Nothing else uses it.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - numpy=2.5
  - scikit-learn=1.9
  - narwhals=2
  - lightgbm=4.*=cpu*
