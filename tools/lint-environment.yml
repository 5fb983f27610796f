# What tools/lint and tools/compile_commands need.
channels:
  - conda-forge
dependencies:
  - buildifier=8.5.1
  - clang-tools=22.1.0
  - clang=22.1.0
  - python=3.13
  - numpy=2.5
  - ruff=0.16.9
  - pip
  - pip:
      - mypy==2.5.0
