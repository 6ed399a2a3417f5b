#!/usr/bin/env bash
# install.sh TOOLS [MAVEN_ARGS]: builds the artifacts into the local Maven repository.
# TOOLS is what the CMake target tools_bundle lays out. `./dev maven` runs this.
set -euo pipefail
shopt -s extglob
tools=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
# Maven installs by hard link, so it gets these copies of the SDK's jars, which no build overwrites.
jars=("$tools"/META-INF/gyre/tools-*/share/java/tornado)
flags=("-Dgyre.tools=$tools" "-Dgyre.jars=${jars[0]}")

# Gradle's API is not on Maven Central, so its plugin is compiled against the installed Gradle.
libraries=$(dirname "$(realpath "$(command -v gradle || echo /)")")/../lib
gradle_api=("$libraries"/gradle-core-api-@(9|[1-9][0-9]).*.jar)
if [[ -f ${gradle_api[0]} ]]; then
    flags+=("-Dgradle.api=$(printf '%s:' "$libraries"/{,plugins/}*.jar)")
else
    echo "the Gradle plugin is left out: put the bin folder of Gradle 9 or later on PATH to get it" >&2
fi

rm -rf ./*/target examples/*/target
# Spark's POM names a repository that is not needed. --quiet would hide the warnings that fail the build.
exec mvn --batch-mode --ignore-transitive-repositories -Dorg.slf4j.simpleLogger.defaultLogLevel=warn \
    "${flags[@]}" "${@:2}" install
