#!/usr/bin/env bash
# Runs a benchmark's Python script among the peers: run_python.sh ENVIRONMENT SCRIPT [ARGUMENTS].
set -euo pipefail
root=${BUILD_WORKSPACE_DIRECTORY:?run this with tools/bazel run}
prefix=$("$root/tools/environment" "$root/$1")
shift
# These pin OpenBLAS to old kernels on some machines, which would slow the peers.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
# Our programs would move to that folder, out of the one in which a script starts them.
export START_FOLDER=${BUILD_WORKING_DIRECTORY:-.}
unset BUILD_WORKING_DIRECTORY
PATH=$prefix/bin:$PATH exec python -B "$@"
