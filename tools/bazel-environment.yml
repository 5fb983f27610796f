# Bazel stands apart, since it and LibTorch need different releases of Abseil. Later releases of it
# fetch their C++ rules from the network, and drop the WORKSPACE file by which others import condop.
channels:
  - conda-forge
dependencies:
  - bazel=7.7.1
