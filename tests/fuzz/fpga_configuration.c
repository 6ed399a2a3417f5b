/* Any bytes give a board and a compiler, or exactly one error. */
#include "backends/opencl/fpga_compiler.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    FpgaCompiler compiler;
    if (fpga_compiler_read(as_file(&arena, "fpga.conf", bytes, size), &compiler, &diags))
        CHECK(*compiler.board && *compiler.program && *compiler.folder);
    else
        CHECK_INT(diags.list.count, 1);
    arena_release(&arena);
    return 0;
}
