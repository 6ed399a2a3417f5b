# The API's jar away from the SDK: plain `java`, with no launcher and no variable of ours.
source tests/cli/check.bash

in_sdk=$(echo "$TORNADOVM_HOME"/share/java/tornado/tornado-api-*.jar)
work="$scratch/my café"
mkdir -p "$work/a/b/c" "$work/lib" "$work/tmp"
api=$work/a/b/c/api.jar app=$work/app.jar
cp "$in_sdk" "$api"
# Where the library would be if this were an SDK.
echo "somebody else's file" >"$work/lib/libgyre.so"
unset TORNADOVM_HOME JAVA_HOME XDG_CACHE_HOME LD_LIBRARY_PATH
export LC_ALL=C.UTF-8 HOME=$work/home

javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -cp "$api" -d "$work/classes" \
    examples/VectorAdd.java tests/cli/one_jar/Loaders.java
jar -J-XX:TieredStopAtLevel=1 --create --file "$app" -C "$work/classes" .
answer='[11.0, 22.0, 33.0, 44.0]'
# The simulator spares each case the start of a driver.
java=(java -XX:TieredStopAtLevel=1 -Dtornado.recover.bailout=false -Dtornado.simulator.priority=1
    --enable-native-access=ALL-UNNAMED "-Djava.io.tmpdir=$work/tmp")
program=(-cp "$api:$app" VectorAdd)

# The SDK's own jar unpacks nothing.
run 0 "${java[@]}" -cp "$in_sdk:$app" VectorAdd
expect_exactly "$answer"
[[ ! -e $HOME/.cache/gyre/native ]] || fail "the SDK's jar was unpacked"

# First starts at once, under a umask that would let anybody write.
pids=()
for i in 1 2 3 4; do
    (umask 0 && exec "${java[@]}" "${program[@]}" >"$work/start-$i" 2>&1) &
    pids+=($!)
done
for i in 1 2 3 4; do
    wait "${pids[i - 1]}" || fail "$(<"$work/start-$i")"
    run 0 cat "$work/start-$i"
    expect_exactly "$answer"
done
run 0 find "$HOME/.cache/gyre/native" -perm /077 -o -name '*.part'
expect_exactly ''
library=$(echo "$HOME"/.cache/gyre/native/*/libgyre.so)
written=$(stat -c '%i %y' "$library")

run 0 java -Dtornado.threadInfo=true "${program[@]}"
expect "$answer"
expect vectors.add
expect_no Simulated
[[ $(stat -c '%i %y' "$library") == "$written" ]] || fail "a second start unpacked again"

truncate --size 1000 "$library"
run 0 "${java[@]}" --module-path "$api" --add-modules tornado.api --enable-native-access=tornado.api \
    -cp "$app" VectorAdd
expect_exactly "$answer"

# These share the real driver.
for jar in "$api" "$in_sdk"; do
    run 0 "${java[@]}" -Dtornado.simulator.priority=0 -cp "$app" Loaders "$jar" "$app"
    expect_exactly "$(printf '%s\n' "$answer"{,,,})"
done

# A home that cannot be written, even by root.
HOME=/proc run 0 "${java[@]}" "${program[@]}"
expect_exactly "$answer"
run 0 find "$work/tmp/gyre-$EUID" -name libgyre.so -perm 0700
expect libgyre.so

# Others could replace a folder in this home, and a file in this temporary folder.
chmod g+w "$HOME"
chmod o+wt "$work/tmp/gyre-$EUID"
run 1 "${java[@]}" "${program[@]}"
expect "Set -Dgyre.native.dir"
expect "other users can write to $HOME"
expect "other users can write to $work/tmp/gyre-$EUID"
run 0 "${java[@]}" "-Dgyre.native.dir=$HOME/chosen" "${program[@]}"
expect_exactly "$answer"
run 1 "${java[@]}" "-Dgyre.native.dir=$app" "${program[@]}"
expect "$app is not a folder"
if ((EUID == 0)); then
    chown 12345 "$HOME/chosen"
    run 1 "${java[@]}" "-Dgyre.native.dir=$HOME/chosen" "${program[@]}"
    expect "$HOME/chosen belongs to another user"
fi

run 1 "${java[@]}" -Dos.arch=riscv64 "${program[@]}"
expect "no native code for Linux-riscv64"

# The mount exists only for that one command.
unshare --map-root-user --mount true || skip "the noexec case needs a mount namespace; the others passed"
mkdir "$work/noexec"
# shellcheck disable=SC2016 # The inner shell expands these.
run 1 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o noexec,mode=700 none "$0" && exec "$@"' \
    "$work/noexec" "${java[@]}" "-Dgyre.native.dir=$work/noexec" "${program[@]}"
expect "$work/noexec: its files cannot be run; is the file system mounted noexec?"
