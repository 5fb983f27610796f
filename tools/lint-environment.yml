# What tools/lint and tools/compile_commands need.
channels:
  - conda-forge
dependencies:
  - buildifier=8.5.1
  - clang-tools=22.1.0
  - clang=22.1.0
  - mypy=1.20.0
  - python=3.12
  - numpy=2.5
  - ruff=0.16.9
