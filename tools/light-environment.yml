# What building the program and the Python package needs: environment.yml without training or tests.
channels:
  - conda-forge
dependencies:
  - gxx=16.2
  - binutils=2.46
  - sysroot_linux-64=2.28
  - eigen=5.0.1
  - libboost-headers=1.91.0
  - fmt=12.1.0
  - nlohmann_json=3.12.0
  - cli11=2.7.2
  - libhwy=1.4.0
  - indicators=2.3
  - fast_float=8.1.0
  - libpng=1.6
  - zlib=1.3
  - nanobind=2.12.0
  - python=3.13
  - imgui=1.92.8
  - font-ttf-dejavu-sans-mono=2.37
