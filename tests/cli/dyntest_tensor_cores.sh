# The tester finds the shape of a tensor-core kernel's groups, and each of its mistakes.
source tests/cli/check.bash

run 0 javac -J-XX:TieredStopAtLevel=1 -g -cp "$TORNADOVM_HOME/share/java/tornado/*" -d "$scratch" \
    tests/cli/dyntest/Tensor.java

# test_kernel STATUS NAME
test_kernel() {
    run "$1" tornado-dyntest "$scratch" --device none --max-array-size 400000 --method "$2"
}

test_kernel 0 correct
expect "groups of 64x1"
test_kernel 1 earlyRead
expect "error[E0701]"
expect "has waited for its copy"
test_kernel 1 readsItsOwnCopy
expect "has waited for its copy"
test_kernel 1 overwrites
expect "error[E0701]"
expect_no "has waited for its copy"
test_kernel 1 shortFill
expect "error[E0702]"
expect "reads \`left["
test_kernel 1 diverges
expect "error[E0703]"
