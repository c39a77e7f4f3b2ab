#!/usr/bin/env bash
# Installing rewrites the library's headers. It must still run kernels, and still know its build for the cache.
set -euo pipefail

packaging/install_into "$TEST_TMPDIR/prefix"
export HEDDLE_CACHE_DIR=$TEST_TMPDIR/cache HEDDLE_DEVICES=cpu OCL_ICD_VENDORS=$TEST_TMPDIR/prefix/etc/OpenCL/vendors/
"$TEST_TMPDIR/prefix/bin/heddle-bench" --benchmark_filter='^builtin/exp/4096$' --benchmark_min_time=0.001
[[ -n $(ls "$HEDDLE_CACHE_DIR/programs") ]]
