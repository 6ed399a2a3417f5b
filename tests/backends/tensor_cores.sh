# The tensor-core tests on the stand-ins for NVIDIA's driver and for Metal.
source tests/backends/suite.bash

export GYRE_PTXAS=$extras/ptxas/bin/ptxas
nvrtc=$extras/nvrtc/targets/x86_64-linux/lib
[[ -x $GYRE_PTXAS && -d $nvrtc ]] || skip "ptxas and NVRTC are not installed; .ci/run installs them"
[[ -d $tests/cuda-stand-in ]] || skip "the stand-in is built only for Linux"

# on BACKEND DEVICE [ANOTHER_CLASS]
on() {
    GYRE_BACKENDS=$1 run 0 tornado --devices
    expect "$2"
    GYRE_BACKENDS=$1 java_main support.Runner "compiler.TensorCoresTest${3:+,$3}"
}

export LD_LIBRARY_PATH=$tests/cuda-stand-in:$nvrtc
jvm_options=-Dtensor.instructions=true on ptx "CUDA stand-in" compiler.SharedTilesTest
# For a GPU that is newer than itself NVRTC gives PTX, which the stand-in can run.
jvm_options=-Dtensor.instructions=true GYRE_STAND_IN_SM=990 on cuda "CUDA stand-in"
# These lack 8-bit floats; then all the matrix instructions; then dp4a too.
for architecture in 80 75 50; do
    GYRE_STAND_IN_SM=$architecture on ptx "CUDA stand-in"
done

export GYRE_METAL_LIBRARY=$tests/libmetal-stand-in.so
[[ ! -f $GYRE_METAL_LIBRARY ]] || on metal "Metal stand-in" compiler.SharedTilesTest
