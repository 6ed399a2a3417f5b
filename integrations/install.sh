#!/usr/bin/env bash
# install.sh TOOLS [MAVEN_ARGS]: builds the artifacts into the local Maven repository.
# TOOLS is what the CMake target tools_bundle lays out. `./dev maven` runs this.
set -euo pipefail
tools=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
# Maven installs by hard link, so it gets these copies of the SDK's jars, which no build overwrites.
jars=("$tools"/META-INF/gyre/tools-*/share/java/tornado)
flags=("-Dgyre.tools=$tools" "-Dgyre.jars=${jars[0]}")

# Gradle's API is not on Maven Central, so its plugin is compiled against the installed Gradle.
if gradle=$(command -v gradle); then
    libraries=$(dirname "$(realpath "$gradle")")/../lib
    if [[ ! -d $libraries/plugins ]]; then
        echo "$gradle is not a Gradle distribution's own script: put its bin folder first on PATH" >&2
        exit 1
    fi
    flags+=("-Dgradle.api=$(find "$libraries" -maxdepth 2 -name '*.jar' -printf '%p:')")
else
    echo "there is no gradle on PATH, so the Gradle plugin is left out" >&2
fi

rm -rf ./*/target examples/*/target
# Spark's POM names a repository that is not needed. --quiet would hide the warnings that fail the build.
exec mvn --batch-mode --ignore-transitive-repositories -Dorg.slf4j.simpleLogger.defaultLogLevel=warn \
    "${flags[@]}" "${@:2}" install
