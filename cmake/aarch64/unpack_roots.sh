#!/usr/bin/env bash
# Unpacks Debian's arm64 packages in build/aarch64-roots. It needs no root, and leaves apt's own state alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
roots=$PWD/build/aarch64-roots

# shellcheck disable=SC2016 # apt expands these.
read -r mirror release < <(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Origin: Debian' 'Label: Debian' |
    sort -k2) || {
    echo "apt knows no Debian mirror: run apt-get update" >&2
    exit 1
}

# unpack FOLDER RELEASE PACKAGES...
unpack() (
    local root=$roots/$1 work=$roots/apt file
    [[ $(cat "$root/packages" 2>/dev/null) != "${*:2}" ]] || return 0
    rm -rf "$root" "$work"
    mkdir -p "$root/usr/lib" "$work/lists/partial"
    ln -s usr/lib "$root/lib"
    cd "$work"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" >sources.list
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none
        -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State="$work"
        -o Dir::State::status=/dev/null -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download "${@:3}"
    for file in *.deb; do
        dpkg-deb --fsys-tarfile "$file" | tar -x --keep-directory-symlink -C "$root"
    done
    find "$root" -lname '/*' -print0 | while IFS= read -rd '' file; do
        ln -sfnr "$root$(readlink "$file")" "$file"
    done
    rm -rf "$work"
    echo "${*:2}" >"$root/packages"
)

# The libraries match the cross-compiler's C library. Debian 13 is the first with a JDK 25.
unpack link "$release" libminizip-dev zlib1g-dev libcjson-dev libcjson1 libncurses-dev libexpat1-dev \
    spirv-tools spirv-headers opencl-c-headers ocl-icd-libopencl1
unpack run trixie libc6 libgcc-s1 libstdc++6 zlib1g libcjson1 openjdk-25-jre-headless
