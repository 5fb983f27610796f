# What building and testing need. tools/bazel installs it outside the checkout.
channels:
  - conda-forge
dependencies:
  - gxx=16.2
  # Bazel looks for ar and ld by their plain names, which gxx alone does not provide.
  - binutils=2.46
  - sysroot_linux-64=2.28
  - libtorch=2.14.1=cpu_mkl*
  - eigen=5.0.1
  - libboost-headers=1.91.0
  # The release that LibTorch was built with.
  - fmt=12.1.0
  - nlohmann_json=3.12.0
  - doctest=2.5.2
  - cli11=2.7.2
  - libhwy=1.4.0
  - indicators=2.3
  - fast_float=8.1.0
  - libpng=1.6
  - zlib=1.3
  - openmpi=5.0
  - nanobind=2.12.0
  # For the tests of the Python package.
  - python=3.13
  - numpy=2
  - scikit-learn=1.9
  - pandas=3
  - narwhals=2
  - polars=1
  - matplotlib-base=3.11
  - pytorch=2.14.1=cpu_mkl*
  - pytest=9
  - wheel
  # Only for its copy of stb_truetype, which conda-forge does not package alone.
  - imgui=1.92.8
  - font-ttf-dejavu-sans-mono=2.37
