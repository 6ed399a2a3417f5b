#!/usr/bin/env bash
# Clones this repository's HEAD, builds and installs it, deletes the clone, and uses what is left.
# With --dpkg it also installs the clone's .deb on this machine, uses it and removes it again.
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
TORNADOVM_HOME=/nonexistent # check.bash puts it on PATH.
JAVA_HOME=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}
source tests/packages/installed.bash

clone=$scratch/clone prefix=$scratch/prefix
git clone --quiet "file://$PWD" "$clone"
"$clone/dev" package
cmake --install "$clone/build/release" --prefix "$prefix"
mv "$clone"/build/packages/*.deb "$scratch"
rm -rf "$clone"

works_from "$prefix" "$prefix/lib/gyre"
names_none_of "$prefix" "$clone" "$JAVA_HOME"
echo "cmake --install: ok"
[[ ${1:-} == --dpkg ]] || exit 0

sudo dpkg --install "$scratch"/*.deb
works_from /usr /usr/lib/gyre
sudo dpkg --purge gyre
[[ ! -e /usr/lib/gyre ]] || fail "dpkg left /usr/lib/gyre behind"
echo "dpkg: ok"
