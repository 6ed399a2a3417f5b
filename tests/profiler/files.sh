# Stored traces: reports, comparisons, the export, and files that are no traces.
# shellcheck disable=SC2016
source tests/profiler/programs.bash

stored=tests/profiler/traces/version-1.trace

# The first format must open in every release. This is `profiler.Programs mistakes 10`, on PoCL.
run 0 tornado-prof report --format json "$stored"
holds '.version == 1 and .complete and .events == 429 and .dropped == 0'
holds '.kernels[0] | .class == "profiler.Programs" and .method == "lookUp" and .line == 23 and .count == 18'
holds '.arrays[0] | .name == "weights" and .upload.count == 10 and .upload.bytes == 335544320'
holds '[.advice[].kind] == ["repeated-upload", "recompiled", "jvm"]'
run 0 tornado-prof replay "$stored"
expect "99% of the time copies \`weights\` (33.6 MB, 10 times), which no task writes"

# examples/Network.java on an H100, timed by CUPTI, with its kernels replayed as a CUDA graph.
h100=tests/profiler/traces/h100.trace
run 0 tornado-prof report --format json "$h100"
holds '.events == 2212 and (.devices[0] | .timer == "CUPTI" and .peakGbPerSecond == 3352.32 and .maxMilliwatts > 100000)'
holds '.kernels | length == 4 and all(.count == 87)'
holds '.kernels | named("Network.multiply") | .registers == 28 and .occupancyPercent == 100 and (.peakPercent | round) == 40'
holds '[.advice[].finding] == ["67% of the time copies `weights` (16.8 MB, 87 times), which no task writes"]'

run 0 tornado-prof export -o "$scratch/perfetto.json" "$stored"
output=$(<"$scratch/perfetto.json")
holds '[.traceEvents[] | select(.ph != "M")] | length == 429'
holds '[.traceEvents[] | select(.ph == "X" and .name == "Programs.lookUp" and .args.task == "g.t")] | length == 18'
holds '.traceEvents | any(.name == "thread_name" and .args.name == "main")'

# edited NAME STATEMENT: a copy, in which the Python statement has changed each event's fields.
edited() {
    python3 - "$stored" "$scratch/$1" "$2" <<'END'
import struct, sys
data, at, record = bytearray(open(sys.argv[1], "rb").read()), 16, struct.Struct("<4q3IHh")
while at < len(data):
    event = dict(zip("start duration bytes count subject task lane kind detail".split(), record.unpack_from(data, at)))
    exec(sys.argv[3], {}, event)
    record.pack_into(data, at, *event.values())
    at += record.size * (1 + (-(-event["bytes"] // record.size) if event["kind"] == 0 else 0))
open(sys.argv[2], "wb").write(data)
END
}

kernel=18 on_jvm=17 pass=7
edited slower "if kind == $kernel: duration = duration * 3 // 2"
run 0 tornado-prof diff "$stored" "$stored"
expect "0 regressions"
run 1 tornado-prof diff "$stored" "$scratch/slower"
expect "slower kernel Programs.lookUp"
run 0 tornado-prof diff --threshold 60 "$stored" "$scratch/slower"
run 0 tornado-prof diff --format json "$scratch/slower" "$stored"
holds '.regressions == 0 and (.rows | named("Programs.lookUp") | .verdict == "faster")'

# Kinds that a later release may add are skipped. A task that has left the device is a regression.
edited on-device "if kind == $on_jvm: kind = 999"
run 1 tornado-prof diff "$scratch/on-device" "$stored"
expect "new    jvm deep.t"
run 0 tornado-prof record -o "$scratch/idle" -- true
run 0 tornado-prof "$scratch/idle"
expect "No events"
run 2 tornado-prof diff "$stored" "$scratch/idle"
expect "no graph or kernel in common"

edited lossy "if kind == $pass: kind, count = 2, 1"
run 0 tornado-prof "$scratch/lossy"
expect "Dropped: $(grep -c '"cat":"pass"' "$scratch/perfetto.json") events"

head -c 20001 "$stored" >"$scratch/short"
run 1 tornado-prof report "$scratch/short"
expect "short is cut short after"
expect Programs.lookUp
run 2 tornado-prof diff "$stored" "$scratch/short"
edited damaged "if kind == $kernel: duration = -1"
run 1 tornado-prof "$scratch/damaged"
expect "damaged is damaged after"

# refused MESSAGE ARGUMENTS...
refused() {
    run 2 tornado-prof "${@:2}"
    expect "$1"
}

printf 'GYRE TRACE\r\n\2\0\0\0' >"$scratch/later"
: >"$scratch/empty"
cp "$stored" "$scratch/copy"
refused "is a trace of version 2, and this release reads version 1" "$scratch/later"
refused "is empty" "$scratch/empty"
refused "README.md is not a trace" README.md
refused "Is a directory" report docs
refused 'cannot read no\x1bsuch: No such file' $'no\033such'
refused "-o names the trace itself" export -o "$scratch/copy" "$scratch/copy"
refused "cannot write /dev/full" export -o /dev/full "$stored"
refused "there is no process 999999999" 999999999
refused "record takes -o FILE" record -- true
refused "diff takes two traces" diff "$stored"
refused "--threshold takes a number" diff --threshold x "$stored" "$stored"
refused "--format takes text or json" --format xml "$stored"
refused "a command goes after --" java -cp .
