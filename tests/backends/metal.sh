# The device suite through the Metal driver: on a Mac its GPU, and elsewhere the stand-in in metal/.
source tests/backends/suite.bash

if [[ $(uname) == Darwin ]]; then
    device_suite metal "[Apple Metal]"
    exit
fi
command -v clang >/dev/null || skip "clang is not installed"
export GYRE_METAL_LIBRARY=$tests/libmetal-stand-in.so
[[ -f $GYRE_METAL_LIBRARY ]] || skip "the stand-in is built only for x86-64 Linux"
device_suite metal "Metal stand-in"
java_main support.Runner compiler.SoftwareMaths,plans.PrebuiltTest

# The stand-in does flush: with relaxed math, nothing makes up for it.
jvm_options=-Dtornado.math=relaxed run 1 java_main support.Runner compiler.FloatEdgesTest
expect "on Metal stand-in"
expect "AssertionError: result "
