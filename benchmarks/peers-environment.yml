# The peers of //benchmarks:tables and //benchmarks:shapes. Nothing else needs them.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2
  - pandas=2
  - scikit-learn
  - statsmodels=0.15.0
  - ngboost=0.5.9
  - sbi=0.25.0
  - arviz<1
  - pytorch=2.5.1=cpu_mkl*
  - r-np=0.60_20
  - pip
  - pip:
      - catboost==1.2.8
      - fastkde==2.1.5
