# The peers that the benchmarks compare with. Nothing else needs them.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - numpy=2.5
  - statsmodels=0.15.0
  - time
