# Runs the programs and commands in the manual. The findings, the editors, library tasks and the
# build tools have tests of their own.
source tests/cli/check.bash
source tests/cli/manual.bash

root=$PWD
run_programs README.md docs/api.md docs/tensor-cores.md

blocks sh README.md docs/{launcher,checker,dyntest,profiler}.md
blocks console docs/checker.md
cd "$scratch"

# What the commands name.
mkdir -p build src/main target mods
ln -s "$TORNADOVM_HOME" build/sdk
ln -s "$root/examples" examples
cp Block1.java App.java
cp -r "$root/tests/cli/manual" src/main/java
run 0 javac -J-XX:TieredStopAtLevel=1 -g -Xlint:all -Werror -p "$TORNADOVM_HOME/share/java/tornado" -d mods/app \
    src/main/java/module-info.java src/main/java/com/example/*.java
rm src/main/java/module-info.java
cp -r mods/app classes
rm classes/module-info.class
cp -r classes target/classes
run 0 jar --create --file app.jar --main-class com.example.Main -C classes .

# tests/profiler/live.sh attaches to processes.
mapfile -t commands < <(cat Block*.sh | grep -E '^(build/sdk/bin/)?tornado' | grep -v 'prof PID' |
    sed 's/ *# .*//; s|^build/sdk/bin/||; s| build/sdk/bin/| |; s/Network.java/& 1/' | awk '!seen[$0]++')
((${#commands[@]} > 15)) || fail "only ${#commands[@]} commands were found"
for command in "${commands[@]}"; do
    [[ ! -f new.trace ]] || cp new.trace baseline.trace
    run 0 bash -c "$command" </dev/null
    [[ $command != tornado\ *@(Main|app.jar)* ]] || expect "sums 3.0 7.0"
done

cat >Sum.java <<'JAVA'
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;

class Sum {
    static void sum(FloatArray in, FloatArray out) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            out.set(0, out.get(0) + in.get(i));
        }
    }
}
JAVA
run 1 bash -c "$(sed -n 's/^\$ //p' Block1.console)"
expect_exactly "$(sed 1d Block1.console)"
