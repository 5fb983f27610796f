# The peer of //benchmarks:posteriors. Nothing else needs it.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pytorch=2.14.1=cpu_mkl*
  - numpy=2.5
  - pip
  - pip:
      - sbi==0.28.1
