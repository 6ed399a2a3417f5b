# The options and outputs of tornado-dyntest, and what it does with code that misbehaves.
source tests/cli/dyntest/corpus.bash

api="$TORNADOVM_HOME/share/java/tornado/*"
preview=()
java -version 2>&1 | grep -q 'version "21' && preview=(--enable-preview --release 21)
compile() {
    run 0 javac -J-XX:TieredStopAtLevel=1 "${preview[@]}" -g "$@"
}
dyntest() {
    run "$1" tornado-dyntest --device none "${@:2}"
}

correct=$scratch/correct broken=$scratch/broken awkward=$scratch/awkward
compile -cp "$api" -d "$correct" "$correct"/*.java
compile -cp "$api" -d "$broken" "$broken"/*.java
compile -cp "$api" -d "$awkward" "$corpus/Awkward.java"

# On a device.
run 0 tornado-dyntest "$correct" --method Loops#matrixProduct --print-kernel --max-array-size 100000
expect ": compile "
expect ", speed-up "
run 0 tornado-dyntest "$correct" --method tiledProduct --max-array-size 100000
expect ", kernel "
run 0 tornado-dyntest "$correct" --method saxpy --device none --max-work 30000
[[ $output =~ largest:\ [a-z.]+\ =\ [0-9]{3,4}[^0-9] ]] || fail "the largest trial has not 100 to 9,999 elements"
if tornado --devices | grep -qi opencl; then
    run 0 tornado-dyntest "$correct" --method saxpy --print-kernel --jvm '--add-modules java.logging -Dtornado.opencl.priority=1'
    expect "void saxpy_kernel("
    # Contraction rounds once where Java rounds twice.
    run 1 tornado-dyntest "$correct" --method saxpy --jvm '-Dtornado.math=relaxed -Dtornado.opencl.priority=1'
    expect "Loops.java:19:"
    expect "error[E0706]: \`y["
fi

# Pins, and lengths that decide scalars.
dyntest 0 "$correct" --method jacobi --arg grid.length=99
expect "largest: n = 10"
dyntest 0 "$broken" --method averages --arg counts=1..9
dyntest 1 "$broken" --method averages --arg 'counts=[3,0]' --arg out.length=2
expect "thread 1 divides by zero"
dyntest 1 "$correct" --method treeSum --grid 512/256
expect "uses index 128 of \`partial\`"

# Misbehaving code costs only its own kernel.
dyntest 1 "$awkward"/Awkward{\$Hangs,\$Exits}.class --timeout 5 --source-path "$corpus"
expect "Awkward.java:13:17: error[E0707]: still running after 5 s"
expect "2 kernels: 0 passed, 2 failed"
dyntest 1 "$awkward"/Awkward{\$Exits,\$Crashes,}.class --source-path "$corpus"
expect "Awkward.java:20:13: error[E0708]: this code ends the JVM"
expect "error[E0708]: the JVM crashed"
expect "Awkward\$Crashes.<clinit>()V"
expect 'NumberFormatException: For input string: "<\x1b[2J&>"'
expect "Awkward\$Settings.<clinit>"
expect "curve is Awkward.square()"
expect "\`layout\`, of type Awkward.Layout, cannot be made up: supply it with --arg layout=Class#factory"
expect "the static field \`weights\` is null"
expect "Awkward#blocks: passed"
expect "Awkward#checksLength: passed (10 trials)"
expect "warning[W0701]: only when sizes are 1"
expect "Awkward#collect: failed"
expect "Awkward#countAbove: passed"
dyntest 0 "$awkward" --method arrange --arg layout=Awkward#layout
dyntest 0 "$awkward" --method weigh --setup Awkward#loadWeights
expect "largest: n = 3"

# Formats.
dyntest 1 "$awkward" --method addBias --format junit
expect 'tests="1" failures="1" errors="0"'
expect '&#34;&#60;\x1b[2J&#38;&#62;&#34;'
dyntest 1 "$awkward" --method addBias --format json
expect '\"<\u001b[2J&>\"'
expect '"code":	"E0705"'

# Bad input.
dyntest 2 "$correct" --method nothing
expect "there is no method \`nothing\`"
dyntest 2 "$correct" --method saxpy --arg z=1
expect "only: alpha, x.length, x, y.length, y"
dyntest 2 "$correct" --method scale --arg n=1.5
expect "--arg n takes a number"
dyntest 2 "$correct" --grid 0
expect "--grid takes a number from 1"
dyntest 2 "$scratch/absent.java"
expect "absent.java: No such file"
run 2 tornado-dyntest "$correct" --device 9:9
expect "There is no back end 9"

# The emitted test fails on the broken kernel and passes on the mended one.
source tests/cli/dyntest/junit.bash
dyntest 1 "$broken" --method transpose --emit-test "$scratch/test"
compile -cp "$api:$junit$broken" "$scratch/test/LoopsTransposeTest.java"
junit 1 "$api:$broken:$scratch/test" -c LoopsTransposeTest
expect "error[E0704]: thread (0, 1) uses index 2 of \`out\`, whose length is 2"
junit 0 "$api:$correct:$scratch/test" -c LoopsTransposeTest
expect "1 tests successful"
