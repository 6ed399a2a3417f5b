#!/usr/bin/env bash
# Whether host and device memory stay flat over many executions and plans. See README.md.
# usage: benchmarks/soak.sh (EXECUTIONS PLANS | SECONDSs) [--leak]
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
sdk=${GYRE_SDK:-$here/../build/sdk}
classes=${GYRE_BENCHMARK_CLASSES:-$here/../build/soak}

if [[ -z ${GYRE_BENCHMARK_CLASSES:-} ]]; then
    read -r java _ < <("$sdk/bin/tornado" --printJavaFlags)
    "${java}c" -g --release 25 -Xlint:all -Werror -cp "$sdk/share/java/tornado/*" -d "$classes" \
        "$here"/src/*.java "$here"/soak/*.java
fi

# With a heap that is resident from the start and one compiler, the JVM's own memory settles early.
exec "$sdk/bin/tornado" -Dtornado.recover.bailout=false -Xms96m -Xmx96m -XX:MaxDirectMemorySize=8g \
    -XX:+AlwaysPreTouch -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$classes" benchmarks.Soak -- "$@"
