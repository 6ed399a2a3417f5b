# Library tasks as PTX, on the stand-ins in the folders `cuda` and `libraries`. The second is compiled
# against NVIDIA's headers, so this also checks the functions and numbers that Gyre declares for itself.
source tests/profiler/programs.bash
source tests/cli/manual.bash

export GYRE_PTXAS=$extras/ptxas/bin/ptxas
own=$extras/library-headers
[[ -x $GYRE_PTXAS && -f $own/include/cudnn.h ]] || skip "ptxas and NVIDIA's headers are not installed; .ci/run installs them"
[[ -d $tests/cuda-stand-in ]] || skip "the stand-in is built only for Linux"
export LD_LIBRARY_PATH=$tests/cuda-stand-in:$scratch CUDA_HOME=$scratch GYRE_BACKENDS=ptx

run 0 gcc -shared -fPIC -O1 -Wall -Wextra -Wno-missing-field-initializers -Werror -I. -isystem "$own/include" \
    -isystem "$(echo "$own"/targets/*/include)" -isystem "$(echo "$extras"/nvidia-headers/targets/*/include)" \
    tests/backends/libraries/*.c -o "$scratch/stand-in.so" -L "$tests/cuda-stand-in" -l:libcuda.so.1 -lm
ln -s stand-in.so "$scratch/libcudnn.so.9"

# What is missing, unless this machine has the real thing.
if [[ $(/sbin/ldconfig -p && echo /usr/local/cuda-*/lib64/* /opt/cuda/lib64/*) != *libcu[bf]* ]]; then
    run 1 "${program[@]}" library 1
    expect "Task g.t0 calls cublasSgemv of the library nvidia/cublas: cuBLAS is not installed: libcublas.so.13 is not in"
    run 77 java_main support.Runner plans.LibraryResultsTest testCuFft
    expect "cuFFT is not installed"
    run 1 java_main support.Runner plans.LibraryResultsTest testAttention
    expect "sdpaForward of the library nvidia/cudnn: cuDNN needs libcublasLt.so.13, which is not installed"
fi

for name in cublas.so.13 cublasLt.so.13 cufft.so.12 cusparse.so.12; do
    ln -s stand-in.so "$scratch/lib$name"
done

run 0 java_main support.Runner plans.LibraryResultsTest,plans.LibraryPlansTest
expect " 0 failed, 0 skipped"
expect " leaked=0 "

run_programs docs/libraries.md

# The example fails if it differs from the JVM. For a GPU newer than itself NVRTC gives PTX.
LD_LIBRARY_PATH+=:$extras/nvrtc/targets/x86_64-linux/lib GYRE_BACKENDS=cuda GYRE_STAND_IN_SM=990 \
    run 0 tornado -XX:TieredStopAtLevel=1 -Dtornado.recover.bailout=false examples/Transformer.java tiny
expect "cuBLAS"

# Two executions call the library, the third is recorded, and the rest replay that.
run 0 "${program[@]}" library 50
expect "handles=1 leaked=0 calls=12 runs=200"

run 0 tornado-prof record -o "$scratch/trace" -- "${program[@]}" library 50
run 0 tornado-prof report --format json "$scratch/trace"
holds '.dropped == 0 and (.kernels | named("cublasSgemv") | .count == 200 and .totalNs > 0)'
holds '.tasks | named("g.t3") | .count == 50'
