# The neuraloperator package, for tools/convert_fno.py's test and for //benchmarks:fno.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pytorch=2.14.1=cpu_mkl*
  - numpy=2.5
  - pip
  - pip:
      - neuraloperator==2.0.0
      - safetensors>=0.5
