#!/usr/bin/env bash
# Fuzzes the one parser that is in Java, with Jazzer, which is libFuzzer for the JVM.
# usage: tests/fuzz/matrix_market.sh [SECONDS], after ./dev build
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$PWD/build/jazzer jars="$PWD/build/sdk/share/java/tornado/*"
read -r java _ < <(build/sdk/bin/tornado --printJavaFlags)

mkdir -p "$work/corpus"
for artifact in jazzer jazzer-api; do
    [[ -f $work/$artifact.jar ]] || mvn --quiet --batch-mode dependency:copy -Dmdep.stripVersion \
        -Dartifact="com.code-intelligence:$artifact:0.30.0" -DoutputDirectory="$work"
done
"${java}c" -Xlint:all -Werror -cp "$jars" -d "$work" tests/fuzz/MatrixMarket.java
"$java" --enable-native-access=ALL-UNNAMED -XX:+EnableDynamicAgentLoading -cp "$work:$work/*:$jars" \
    com.code_intelligence.jazzer.Jazzer --target_class=MatrixMarket --reproducer_path="$work" \
    --instrumentation_includes='uk.ac.manchester.tornado.matrix.**' -artifact_prefix="$work/" \
    -max_total_time="${1:-30}" -verbosity=0 -print_final_stats=1 "$work/corpus" tests/fuzz/seeds/matrix_market
