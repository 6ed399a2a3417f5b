/* The matrix instructions and asynchronous copies in CUDA C, as helpers with inline PTX. */
#include "compiler/ir/matrices.h"
#include "compiler/emit/printer.h"

#define SHARED_ADDRESS "\"r\"((unsigned)__cvta_generic_to_shared(p))"

static void put_product(Printer *p, const Inst *inst) {
    const char *name = matrix_info[inst->imm].name, *sum = p->dialect->types[inst->type];
    char in = inst->type == TYPE_F32 ? 'f' : 'r';
    define_helper(
        p, inst,
        arena_printf(
            p->arena,
            "$D $R mma_%s(int a0, int a1, int a2, int a3, int b0, int b1,\n"
            "        %s c0, %s c1, %s c2, %s c3) {\n"
            "    asm volatile(\"%s \"\n"
            "        \"{%%0, %%1, %%2, %%3}, {%%4, %%5, %%6, %%7}, {%%8, %%9}, "
            "{%%0, %%1, %%2, %%3};\"\n"
            "        : \"+%c\"(c0), \"+%c\"(c1), \"+%c\"(c2), \"+%c\"(c3)\n"
            "        : \"r\"(a0), \"r\"(a1), \"r\"(a2), \"r\"(a3), \"r\"(b0), \"r\"(b1));\n"
            "    return make_$R(c0, c1, c2, c3);\n}\n",
            name, sum, sum, sum, sum, matrix_opcode(p->arena, inst), in, in, in, in));
    text_printf(p->out, "mma_%s(", name);
    put_arguments(p, inst, "");
}

static void put_matrix_load(Printer *p, const Inst *inst) {
    const char *name = inst->imm ? "load_transposed_$L" : "load_matrices_$L";
    bool has_four = inst->lanes == 4;
    define_helper(p, inst,
                  arena_printf(p->arena,
                               "$D $R %s(const void *p) {\n    $R m;\n"
                               "    asm volatile(\"%s {%s}, [%%%d];\"\n"
                               "        : \"=r\"(m.x), \"=r\"(m.y)%s\n"
                               "        : " SHARED_ADDRESS " : \"memory\");\n    return m;\n}\n",
                               name, matrix_opcode(p->arena, inst),
                               has_four ? "%0, %1, %2, %3" : "%0, %1", inst->lanes,
                               has_four ? ", \"=r\"(m.z), \"=r\"(m.w)" : ""));
    put_template(p, inst, arena_printf(p->arena, "%s(&@a)", name));
}

static void put_copy(Printer *p, const Inst *inst) {
    int bytes = 4 * inst->lanes;
    define_helper(p, inst,
                  arena_printf(p->arena,
                               "$D void copy_async_%d(int *p, long long from) {\n"
                               "    asm volatile(\"%s [%%0], [%%1], %d;\"\n"
                               "        :: " SHARED_ADDRESS ", \"l\"(from) : \"memory\");\n}\n",
                               bytes, matrix_opcode(p->arena, inst), bytes));
    put_template(p, inst, arena_printf(p->arena, "copy_async_%d(&@a, @1)", bytes));
}

bool put_matrix_expression(Printer *p, const Inst *inst) {
    switch (inst->op) {
    case OP_MMA:
        put_product(p, inst);
        return true;
    case OP_LOAD_MATRIX:
        put_matrix_load(p, inst);
        return true;
    case OP_ADDRESS:
        put_template(p, inst, "(long long)__cvta_generic_to_global(&@a)");
        return true;
    case OP_COPY:
        put_copy(p, inst);
        return true;
    case OP_COMMIT_COPIES:
        text_puts(p->out, "asm volatile(\"cp.async.commit_group;\" ::: \"memory\")");
        return true;
    case OP_AWAIT_COPIES:
        text_printf(p->out, "asm volatile(\"cp.async.wait_group %d;\" ::: \"memory\")",
                    (int)inst->imm);
        return true;
    default:
        return false;
    }
}
