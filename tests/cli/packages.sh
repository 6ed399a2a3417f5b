# The tarball and the .deb, unpacked. tests/packages/by_hand.sh covers dpkg and a fresh clone.
source tests/packages/installed.bash
[[ -z ${LD_PRELOAD:-} ]] || skip "a build with sanitizers is not packaged"

run 0 cpack --config "$GYRE_TESTS/../CPackConfig.cmake" -B "$scratch/packages"
sdk="$scratch/my Gÿre"
mkdir "$sdk"
tar -xzf "$scratch"/packages/*.tar.gz -C "$sdk" --strip-components=1
dpkg-deb --extract "$scratch"/packages/*.deb "$scratch/deb"
usr=$scratch/deb/usr

works_from "$sdk" "$sdk"
works_from "$usr" "$usr/lib/gyre"
run 0 ls "$scratch"/home/.cache/gyre/javac/*.jsa
names_none_of "$sdk" "$PWD/" "$JAVA_HOME" "$scratch"
names_none_of "$usr" "$PWD/" "$JAVA_HOME" "$scratch"
run 0 cat "$usr/lib/gyre/tornado-argfile"
expect ' /usr/lib/gyre/share/java/tornado'
run 0 find "$usr" -xtype l -o ! -perm -o=r
expect_exactly ""

# Nothing but the C library comes from the system, and what is carried has its licence.
run 0 env -u LD_LIBRARY_PATH ldd "$sdk"/bin/* "$sdk"/lib/*.so*
output=$(grep -F '=>' <<<"$output" | grep -vF "$sdk" | grep -vE 'lib(c|m)\.so' || true)
expect_exactly ""
run 0 dpkg-deb --field "$scratch"/packages/*.deb Depends
[[ $output =~ ^libc6\ [^,]*$ ]] || fail "it depends on more than the C library"
run 0 ls "$sdk"/share/doc/gyre/licences/{cjson,minizip,z,ncursesw,expat,spirv-tools,stdc++}.txt

# completes WORDS...: what bash offers for the last of them.
completes() {
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY=()
    # shellcheck source=/dev/null
    source "$usr/share/bash-completion/completions/$1"
    "_$1" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    output=${COMPREPLY[*]}
}
completes tornado --do
expect_exactly --doctor
completes tornado-check --format s
expect_exactly sarif
completes tornado-prof rep
expect_exactly "report replay"

for command in "$sdk"/bin/*; do
    run 0 groff -man -ww -Tascii -P-cbou "$usr/share/man/man1/${command##*/}.1"
    expect_no troff:
    for option in $("$command" --help | grep -oE -- '--[a-zA-Z-]+'); do
        expect "$option"
    done
done

run 1 as_user "$sdk" OCL_ICD_VENDORS="$scratch/none" GYRE_BACKENDS=opencl tornado --doctor
expect "MISSING  a device"
run 1 as_user "$sdk" XDG_CACHE_HOME=/dev/null tornado --doctor
expect "fix: export XDG_CACHE_HOME"
run 0 as_user "$sdk" JAVA_HOME=/no/jdk tornado --doctor
expect "fix: unset JAVA_HOME"
expect "fix: tornado --generate-argfile"
run 0 as_user "$sdk" tornado --generate-argfile
rm "$sdk/lib/libgyre.so"
run 1 as_user "$sdk" tornado --doctor
expect "MISSING  Gyre's library"
expect_no argfile
