# The examples run, and the benchmarks' workloads give right results. No time is judged.
source tests/cli/check.bash

root=$PWD
run 0 tornado -Dtornado.recover.bailout=false examples/VectorAdd.java
expect_exactly "[11.0, 22.0, 33.0, 44.0]"

cd "$scratch"
run 0 tornado -Dtornado.recover.bailout=false "$root/examples/Demo.java"
expect "Every pixel agrees"
[[ -s galaxy.png ]] || fail "no picture was written"

# Each figure is what the same methods give on the JVM.
draws() {
    run 0 tornado -Dtornado.recover.bailout=false "$root/examples/$1.java"
    expect "$3"
    [[ -s $2 ]] || fail "$1 wrote no picture"
}
draws HeatMap heat.png "24% as warm"
draws Fractal fractal.png "34663558 steps"
draws NBody bodies.png "234 pixels apart"

run 0 tornado -XX:TieredStopAtLevel=1 -Dtornado.recover.bailout=false "$root/examples/Transformer.java" tiny
expect "[203, 106, 142, 142, 492, 429, 183, 392]"
expect "agree with the JVM's"

run 0 tornado-check --deny warnings "$root/examples"

run 0 javac -g -Xlint:all -Werror -p "$TORNADOVM_HOME/share/java/tornado" --add-modules ALL-MODULE-PATH \
    -d classes "$root"/benchmarks/src/*.java "$root"/examples/*.java
export GYRE_SDK=$TORNADOVM_HOME GYRE_BENCHMARK_CLASSES=$scratch/classes

run 0 "$root/benchmarks/run" --save times layers-10 compile
expect "| half-matvec "
run 0 "$root/benchmarks/run" --no-jvm --reference times layers-10
expect " 1 rows |"

run 1 "$root/benchmarks/run" --no-jvm saxpy=-1
expect "Negative array length -1"
run 2 "$root/benchmarks/run" --sizes huge
expect "bad value 'huge' for --sizes"
