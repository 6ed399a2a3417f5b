# CUPTI, CUDA's events, NVML and NVTX, on the stand-in driver with the folder `nvidia`. Both are compiled
# against NVIDIA's headers, so this also checks the layouts and numbers that Gyre declares for itself.
source tests/profiler/programs.bash

headers=$extras/nvidia-headers/targets/x86_64-linux/include
[[ -f $headers/cupti_activity.h ]] || skip "CUPTI's and NVML's headers are not installed"
run 0 gcc -shared -fPIC -Wall -Wextra -Werror -D_GNU_SOURCE -DWITH_NVIDIA_HEADERS -I. -isystem "$headers" \
    tests/backends/nvidia/*.c tests/backends/cuda/{driver,defaults}.c base/arena.c -o "$scratch/stand-in.so"
for name in cuda.so.1 cupti.so.13 nvidia-ml.so.1 nvtx3interop.so.1; do
    ln -s stand-in.so "$scratch/lib$name"
done
export LD_LIBRARY_PATH=$scratch GYRE_BACKENDS=ptx XDG_CACHE_HOME=$scratch/cache

# timed TIMER SLACK: of 500 executions, each command has its own time, to so many nanoseconds.
timed() {
    run 0 tornado-prof record -o "$scratch/trace" -- "${program[@]}" chain 500
    run 0 tornado-prof report --format json "$scratch/trace"
    holds ".dropped == 0 and .devices[0].timer == \"$1\""
    holds ".kernels | named(\"Programs.takes20\") | .count == 1500 and .minNs >= 20000 - $2 and .maxNs <= 20000 + $2"
    holds ".kernels | named(\"Programs.takes300\") | .count == 500 and .minNs >= 300000 - $2 and .maxNs <= 300000 + $2"
    holds '.tasks | named("g.b") | .count == 500 and .minNs > 299000'
    holds '.arrays[0] | .upload.count == 500 and .download.bytes == 500 * 131072 and .upload.totalNs > 500 * 131000'
}

timed CUPTI 0
holds '.kernels | all(.registers == 40 and .occupancyPercent == 75)'
holds '.devices[0] | .maxUsedBytes == 2000 and .maxBusyPercent == 77 and .maxMilliwatts == 123000'
holds '.devices[0].peakGbPerSecond == 64'
holds '.kernels | named("Programs.takes20") | .peakPercent * 1000 | round == 20480'
run 0 tornado-prof export "$scratch/trace"
holds '[.traceEvents[] | select(.name == "enqueue g")] | length == 498'

STAND_IN_CUPTI_IS_TAKEN=1 timed events 2

# CUPTI starts and stops with each reader, and graphs that were recorded before are timed too.
"${program[@]}" steady "$scratch/running" >/dev/null &
await test -s "$scratch/running"
for _ in 1 2; do
    run 0 tornado-prof report --format json --duration 1 "$(<"$scratch/running")"
    holds '.dropped == 0 and .devices[0].timer == "CUPTI" and (.kernels | named("Programs.takes300") | .minNs == 300000 and .maxNs == 300000)'
    sleep 0.2
done
rm "$scratch/running"
wait

run 0 "${program[@]}" profiled
holds '.g | (.TOTAL_KERNEL_TIME | tonumber | . > 359990 and . < 360010) and .["g.a"].POWER_USAGE_mW == "123000"'

run 0 "${program[@]}" chain 2
expect_no range
NVTX_INJECTION64_PATH=tool.so run 0 "${program[@]}" chain 2
expect $'range 0 prepare g\nrange 0 execute g\nrange 1 g.a\nrange 1 g.b\n'
expect $'range 1 g.d\nrange 0 execute g\n'
