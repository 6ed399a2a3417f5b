#!/usr/bin/env bash
# The processor time of each command on a small input and on one ten times as large.
# docs/performance.md has the figures. usage: benchmarks/commands.sh [WORD], for the rows that have WORD.
set -euo pipefail
export LC_ALL=C.UTF-8

sdk=${GYRE_SDK:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/sdk}
only=${1:-}
read -r java _ < <("$sdk/bin/tornado" --printJavaFlags)
PATH=$sdk/bin:${java%/*}:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# kernels COUNT [INDEX]: writes a class and prints its name. Reading at the index `i + 1` is a race.
kernels() {
    local name=Kernels$1${2:+Racing} n
    {
        echo "import module tornado.api; class $name {"
        for ((n = 0; n < $1; n++)); do
            echo "static void run$n(FloatArray a, FloatArray b, int size) {
                for (@Parallel int i = 0; i < size; i++) a.set(i, a.get(${2:-i}) + b.get(i) * $n); }"
        done
        echo "}"
    } >"$name.java"
    echo "$name"
}

cat >Tasks.java <<'JAVA'
import module tornado.api;

class Tasks {
    static void add(FloatArray a) {
        for (@Parallel int i = 0; i < a.getSize(); i++) a.set(i, a.get(i) + 1);
    }

    public static void main(String[] args) throws Exception {
        TaskGraph graph = new TaskGraph("g");
        for (int task = 0; task < Integer.parseInt(args[0]); task++) {
            FloatArray a = new FloatArray(64);
            graph.transferToDevice(DataTransferMode.FIRST_EXECUTION, a).task("t" + task, Tasks::add, a)
                    .transferToHost(DataTransferMode.EVERY_EXECUTION, a);
        }
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            for (int i = 0; i < Integer.parseInt(args[1]); i++) plan.execute();
        }
    }
}
JAVA

compile() { javac -J-XX:TieredStopAtLevel=1 -g -p "$sdk/share/java/tornado" --add-modules tornado.api "$@"; }
frame() { printf 'Content-Length: %d\r\n\r\n%s' "${#1}" "$1"; }

# Each of these makes an input of size $1, and sets `command` and any `status` but 0 that it should end with.

run_tasks() {
    command=(tornado -Dtornado.recover.bailout=false Tasks.java "$1" 1)
    "${command[@]}" # Fills the caches.
}

check_source() { command=(tornado-check "$(kernels "$1").java"); }

check_class() {
    local name
    name=$(kernels "$1" 'i + 1')
    [[ -f $name.class ]] || compile "$name.java"
    command=(tornado-check "$name.class") status=1
}

check_baseline() {
    check_class "$1"
    tornado-check --write-baseline "baseline$1.json" "${command[-1]}" >/dev/null
    command=(tornado-check --baseline "baseline$1.json" "${command[-1]}") status=0
}

test_kernels() { command=(tornado-dyntest --device none "$(kernels "$1").java"); }

report_trace() {
    [[ -f all.trace ]] || tornado-prof record -o all.trace -- tornado Tasks.java 10 40000 &>/dev/null
    (($(wc -c <all.trace) > 16 + 48 * $1)) || { echo "the recorder dropped too many events" >&2 && exit 1; }
    head -c $((16 + 48 * $1)) all.trace >"$1.trace"
    printf '%044d\1\0%02d' 0 0 | tr 0 '\0' >>"$1.trace" # The record that ends a trace.
    command=(tornado-prof report "$1.trace")
}

export_trace() {
    report_trace "$1"
    command=(tornado-prof export -o "$1.json" "$1.trace")
}

serve() { tornado-lsp <"$1" | grep -c E0301; }

open_source() {
    local name
    name=$(kernels "$1" 'i + 1')
    mkdir "project$1"
    {
        frame '{"id": 1, "method": "initialize", "params": {}}'
        frame '{"method": "textDocument/didOpen", "params": {"textDocument": {"version": 1, "uri": "'$(
        )"file://$PWD/project$1/$name.java"'", "text": "'"$(awk '{ printf "%s\\n", $0 }' "$name.java")"'"}}}'
        frame '{"id": 2, "method": "workspace/symbol", "params": {"query": ""}}'
        frame '{"id": 3, "method": "shutdown"}'
    } >"messages$1"
    command=(serve "messages$1")
}

# row LABEL MAKER SIZE
row() {
    [[ $1 == *"$only"* ]] || return 0
    local size command status=0 seconds=() TIMEFORMAT='%U %S'
    for size in "$3" $(($3 * 10)); do
        "$2" "$size"
        { time "${command[@]}" &>output; } 2>spent || [[ $? == "$status" ]] || { cat output && exit 1; }
        seconds+=("$(awk '{ print $1 + $2 }' spent)")
    done
    awk -v label="$1" -v size="$3" -v small="${seconds[0]}" -v large="${seconds[1]}" \
        'BEGIN { printf "| %s | %d | %d | %d | %.1f |\n", label, size, small * 1000, large * 1000, large / small }'
}

echo "| Command | N | For N, ms | For 10 N, ms | Ratio |
|---|--:|--:|--:|--:|"
# shellcheck disable=SC2016 # The labels are Markdown.
{
    row '`tornado`, a graph of N tasks' run_tasks 200
    row '`tornado-check`, a source of N kernels' check_source 50
    row '`tornado-check`, a class of N kernels that race' check_class 300
    row '`tornado-check --baseline`, the same' check_baseline 300
    row '`tornado-dyntest --device none`, N kernels' test_kernels 2
    row '`tornado-prof report`, N events' report_trace 30000
    row '`tornado-prof export`, N events' export_trace 30000
    row '`tornado-lsp`, from its start to the findings of N kernels' open_source 100
}
