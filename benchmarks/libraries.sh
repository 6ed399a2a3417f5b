#!/usr/bin/env bash
# What a warm library task costs beyond the same call from C. It fails if that is over 5 us.
# It needs the CUDA toolkit and cuDNN; CPATH, LIBRARY_PATH and LD_LIBRARY_PATH can add their folders.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
sdk=${GYRE_SDK:-$here/../build/sdk}
cuda=${CUDA_HOME:-/usr/local/cuda}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cc -O2 -I "$cuda/include" "$here/libraries/direct.c" -o "$work/direct" -L "$cuda/lib64" \
    "-Wl,-rpath,$cuda/lib64" -lcudart -lcublas -lcublasLt -lcufft -lcusparse -l:libcudnn.so.9
"$work/direct" >"$work/c"
if [[ -n ${GYRE_BENCHMARK_CLASSES:-} ]]; then
    "$sdk/bin/tornado" -cp "$GYRE_BENCHMARK_CLASSES" Tasks
else
    "$sdk/bin/tornado" "$here/libraries/Tasks.java"
fi >"$work/java"

printf '%-16s %8s %8s %8s\n' call 'C, us' 'task, us' more
paste "$work/c" "$work/java" | LC_ALL=C awk '
    { printf "%-16s %8.1f %8.1f %8.1f\n", $1, $2, $4, $4 - $2; is_slow = is_slow || $4 - $2 > 5 }
    END { exit is_slow }'
