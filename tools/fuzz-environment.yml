# What tools/fuzz needs.
channels:
  - conda-forge
dependencies:
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - gxx=16.2
