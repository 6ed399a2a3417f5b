/* PTX ISA 7.0, or 8.4 for products of 8-bit floats. A vector has a register for each lane. */
#include "compiler/assembly/writer.h"
#include "compiler/ir/matrices.h"

#include <inttypes.h>

typedef struct Writer {
    Assembly *assembly;
    Arena *arena;
    Text declarations, code;
    int register_counts[TYPE_COUNT];
    const int *owners;    /* As `share_registers` gives them. */
    int *registers;       /* By id: the number of the first, or 0. */
    const char **arrays;  /* By id: a global array's register, or another array's symbol. */
    int *array_registers; /* By id, for an array that is kept in registers. */
    SourceLine at;
} Writer;

/* clang-format off */
static const struct {
    const char *name, *bits, *as_unsigned, *prefix;
} types[TYPE_COUNT] = {
    [TYPE_BOOL] = {"pred", "pred", NULL,  "%p"},
    [TYPE_I8]   = {"s8",   "b8",   NULL,  NULL},
    [TYPE_I16]  = {"s16",  "b16",  NULL,  NULL},
    [TYPE_U16]  = {"u16",  "b16",  NULL,  NULL},
    [TYPE_I32]  = {"s32",  "b32",  "u32", "%r"},
    [TYPE_I64]  = {"s64",  "b64",  "u64", "%rd"},
    [TYPE_F32]  = {"f32",  "b32",  NULL,  "%f"},
    [TYPE_F64]  = {"f64",  "b64",  NULL,  "%fd"},
};
/* clang-format on */
static const char *const spaces[] = {
    [SPACE_GLOBAL] = "global", [SPACE_LOCAL] = "shared", [SPACE_PRIVATE] = "local"};

PRINTF_LIKE(2, 3) static void put(Writer *w, const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_printf(&w->code, "    %s;\n", arena_vprintf(w->arena, format, args));
    va_end(args);
}

static int new_registers(Writer *w, Type type, int count) {
    w->register_counts[type] += count;
    return w->register_counts[type] - count + 1;
}

static const char *register_name(Writer *w, Type type, int number) {
    return FORMAT(w, "%s%d", types[type].prefix, number);
}

static const char *temporary(Writer *w, Type type) {
    return register_name(w, type, new_registers(w, type, 1));
}

static const char *immediate(Writer *w, const Inst *constant) {
    if (constant->type == TYPE_F32)
        return FORMAT(w, "0f%08" PRIX64, constant->imm);
    if (constant->type == TYPE_F64)
        return FORMAT(w, "0d%016" PRIX64, constant->imm);
    /* The digits of Long.MIN_VALUE are too large to be negated. */
    return (int64_t)constant->imm < INT32_MIN ? FORMAT(w, "0x%" PRIx64, constant->imm)
                                              : FORMAT(w, "%" PRId64, (int64_t)constant->imm);
}

static const char *lane_of(Writer *w, const Inst *value, int lane) {
    value = ir_resolve((Inst *)value);
    if (value->op == OP_CONST)
        return immediate(w, value);
    int *first = &w->registers[w->owners[value->id]];
    *first = *first ? *first : new_registers(w, value->type, value->lanes);
    return register_name(w, value->type, *first + lane);
}

static const char *name_of(Writer *w, const Inst *value) {
    if (value->lanes == 1)
        return lane_of(w, value, 0);
    Text text = {.arena = w->arena};
    for (int lane = 0; lane < value->lanes; lane++)
        text_printf(&text, "%s%s", lane ? ", " : "{", lane_of(w, value, lane));
    return FORMAT(w, "%s}", text.chars);
}

static void put_move(Writer *w, Type type, const char *to, const char *from) {
    put(w, "mov.%s %s, %s", types[type].name, to, from);
}

/* For the places that take no immediate. */
static const char *in_register(Writer *w, const Inst *value) {
    if (ir_resolve((Inst *)value)->op != OP_CONST)
        return name_of(w, value);
    const char *name = temporary(w, value->type);
    put_move(w, value->type, name, name_of(w, value));
    return name;
}

static const char *placeholder(void *writer, const Inst *inst, char letter) {
    Writer *w = writer;
    /* clang-format off */
    switch (letter) {
    case 'd': return name_of(w, inst);
    case 'R': return types[inst->type].name;
    case 'T': return types[deciding_type(inst)].name;
    case 'B': return types[deciding_type(inst)].bits;
    case 'U': return types[deciding_type(inst)].as_unsigned;
    default:  return name_of(w, inst->args[letter - '0']);
    }
    /* clang-format on */
}

static bool is_reciprocal(const Writer *w, const Inst *inst) {
    const Inst *top = ir_resolve(inst->args[0]);
    return inst->op == OP_DIV && type_is_float(inst->type) && top->op == OP_CONST &&
           top->imm == op_identity(OP_MUL, inst->type) &&
           !w->assembly->c->request->options.relaxed_math;
}

static void put_pure(Writer *w, const Inst *inst, const char *text) {
    if (is_reciprocal(w, inst))
        text = "rcp.rn.$T $d, $1";
    else if (!strstr(text, "$d"))
        text = FORMAT(w, "%s $d%.*s", text, 4 * inst->arg_count, ", $0, $1, $2");
    StringList lines = fill_template(w->arena, text, inst, placeholder, w);
    for (int i = 0; i < lines.count; i++)
        put(w, "%s", lines.items[i]);
}

/* A register or a symbol, with a constant added. */
static const char *place_of(Writer *w, const Inst *access) {
    const char *start = w->arrays[access->array->id];
    int size = type_size(access->array->element);
    int64_t offset;
    const Inst *base = split_offset(access, &offset);
    if (base && access->array->space == SPACE_LOCAL) {
        const char *symbol = start;
        start = temporary(w, TYPE_I32);
        put(w, "mov.u32 %s, %s", start, symbol);
        const char *sum = temporary(w, TYPE_I32);
        put(w, "mad.lo.s32 %s, %s, %d, %s", sum, name_of(w, base), size, start);
        start = sum;
    } else if (base) {
        if (access->array->space == SPACE_PRIVATE) {
            const char *symbol = start;
            put(w, "mov.u64 %s, %s", start = temporary(w, TYPE_I64), symbol);
        }
        const char *bytes = temporary(w, TYPE_I64), *sum = temporary(w, TYPE_I64);
        put(w, "mul.wide.%s %s, %s, %d", offset < 0 ? "u32" : "s32", bytes, in_register(w, base),
            size);
        put(w, "add.s64 %s, %s, %s", sum, start, bytes);
        start = sum;
    }
    return offset ? FORMAT(w, "%s+%" PRId64, start, offset * size) : start;
}

static const char *address_of(Writer *w, const Inst *access) {
    return FORMAT(w, "[%s]", place_of(w, access));
}

static void put_access(Writer *w, const Inst *inst) {
    const Array *array = inst->array;
    bool is_load = inst->op == OP_LOAD;
    if (w->array_registers[array->id]) {
        int number = w->array_registers[array->id] + (int)ir_resolve(inst->args[0])->imm;
        const char *element = register_name(w, array->element, number);
        put_move(w, array->element, is_load ? name_of(w, inst) : element,
                 is_load ? element : name_of(w, inst->args[1]));
        return;
    }
    const char *address = address_of(w, inst), *type = types[array->element].name;
    const char *lanes = inst->lanes > 1 ? FORMAT(w, ".v%d", inst->lanes) : "";
    if (is_load)
        put(w, "ld.%s%s%s.%s %s, %s", spaces[array->space],
            array->space == SPACE_GLOBAL && !array->is_written ? ".nc" : "", lanes, type,
            name_of(w, inst), address);
    else
        put(w, "st.%s%s.%s %s, %s", spaces[array->space], lanes, type, address,
            in_register(w, inst->args[1]));
}

static void put_atomic(Writer *w, const Inst *inst) {
    const char *space = spaces[inst->array->space], *address = address_of(w, inst);
    const char *first = in_register(w, inst->args[1]);
    if (inst->op == OP_ATOMIC_CAS)
        put(w, "atom.%s.cas.%s %s, %s, %s, %s", space, types[inst->type].bits, name_of(w, inst),
            address, first, in_register(w, inst->args[2]));
    else
        put(w, "atom.%s.add.%s %s, %s, %s", space,
            type_is_float(inst->type) ? types[inst->type].name : types[inst->type].as_unsigned,
            name_of(w, inst), address, first);
}

static void put_shuffle(Writer *w, const Inst *inst) {
    const char *value = in_register(w, inst->args[0]), *lane = name_of(w, inst->args[1]);
    if (type_size(inst->type) == 4) {
        put(w, "shfl.sync.idx.b32 %s, %s, %s, 31, -1", name_of(w, inst), value, lane);
        return;
    }
    const char *words[2];
    for (int i = 0; i < 2; i++)
        words[i] = temporary(w, TYPE_I32);
    put(w, "mov.b64 {%s, %s}, %s", words[0], words[1], value);
    for (int i = 0; i < 2; i++)
        put(w, "shfl.sync.idx.b32 %s, %s, %s, 31, -1", words[i], words[i], lane);
    put(w, "mov.b64 %s, {%s, %s}", name_of(w, inst), words[0], words[1]);
}

static const char *register_list(Writer *w, Inst *const *values, int count) {
    Text text = {.arena = w->arena};
    for (int i = 0; i < count; i++)
        text_printf(&text, "%s%s", i ? ", " : "{", in_register(w, values[i]));
    return FORMAT(w, "%s}", text.chars);
}

static void put_product(Writer *w, const Inst *inst) {
    const char *left = register_list(w, inst->args, LEFT_WORDS);
    const char *right = register_list(w, inst->args + LEFT_WORDS, RIGHT_WORDS);
    const char *sums = register_list(w, inst->args + LEFT_WORDS + RIGHT_WORDS, SUM_COUNT);
    put(w, "%s %s, %s, %s, %s", matrix_opcode(w->arena, inst), name_of(w, inst), left, right, sums);
}

static void put_matrix_load(Writer *w, const Inst *inst) {
    const char *address = address_of(w, inst);
    put(w, "%s %s, %s", matrix_opcode(w->arena, inst), name_of(w, inst), address);
}

static void put_address(Writer *w, const Inst *inst) {
    const char *place = place_of(w, inst);
    int length = (int)strcspn(place, "+");
    put(w, "add.s64 %s, %.*s, %s", name_of(w, inst), length, place,
        place[length] ? place + length + 1 : "0");
}

static void put_copy(Writer *w, const Inst *inst) {
    if (inst->op == OP_COMMIT_COPIES) {
        put(w, "cp.async.commit_group");
    } else if (inst->op == OP_AWAIT_COPIES) {
        put(w, "cp.async.wait_group %d", (int)inst->imm);
    } else {
        const char *address = address_of(w, inst);
        put(w, "%s %s, [%s], %d", matrix_opcode(w->arena, inst), address, name_of(w, inst->args[1]),
            4 * inst->lanes);
    }
}

static void put_thread_id(Writer *w, const Inst *inst) {
    put(w, "mov.u32 %s, %%%s.%c", name_of(w, inst), inst->op == OP_LOCAL_ID ? "tid" : "ctaid",
        "xyz"[inst->imm]);
}

static void put_pack(Writer *w, const Inst *inst) {
    for (int lane = 0; lane < inst->lanes; lane++)
        put_move(w, inst->type, lane_of(w, inst, lane), name_of(w, inst->args[lane]));
}

static void put_extract(Writer *w, const Inst *inst) {
    put_move(w, inst->type, name_of(w, inst), lane_of(w, inst->args[0], (int)inst->imm));
}

/* It orders global memory within the group too. */
static void put_barrier(Writer *w, const Inst *inst) {
    (void)inst;
    put(w, "bar.sync 0");
}

/* `vprintf` takes its arguments in one block, each at a multiple of its size. */
static void put_print(Writer *w, const Inst *inst) {
    int number = ++w->assembly->name_count, bytes = 0;
    Text format = {.arena = w->arena};
    for (const char *c = inst->text; *c; c++)
        text_printf(&format, "%d, ", (unsigned char)*c);
    declare(w->assembly, SECTION_GLOBALS,
            ".extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 values);");
    declare(w->assembly, SECTION_GLOBALS, ".global .b8 format%d[%zu] = {%s0};", number,
            strlen(inst->text) + 1, text_string(&format));
    for (int i = 0; i < inst->arg_count; i++) {
        Type type = inst->args[i]->type;
        bytes = (int)ceil_div(bytes, type_size(type)) * type_size(type);
        put(w, "st.local.%s [values%d+%d], %s", types[type].name, number, bytes,
            in_register(w, inst->args[i]));
        bytes += type_size(type);
    }
    text_printf(&w->declarations, "    .local .align 8 .b8 values%d[%d];\n", number, MAX(bytes, 8));
    const char *text = temporary(w, TYPE_I64), *values = temporary(w, TYPE_I64);
    put(w, "cvta.global.u64 %s, format%d", text, number);
    put(w, "cvta.local.u64 %s, values%d", values, number);
    text_printf(&w->code,
                "    {\n        .param .b64 format, values;\n        .param .b32 status;\n"
                "        st.param.b64 [format], %s;\n        st.param.b64 [values], %s;\n"
                "        call (status), vprintf, (format, values);\n    }\n",
                text, values);
}

static void put_inst(Writer *w, const Inst *inst) {
    /* clang-format off */
    static void (*const writers[OP_COUNT])(Writer *, const Inst *) = {
        [OP_LOAD] = put_access,        [OP_STORE] = put_access,
        [OP_ATOMIC_ADD] = put_atomic,  [OP_ATOMIC_CAS] = put_atomic,
        [OP_LOCAL_ID] = put_thread_id, [OP_GROUP_ID] = put_thread_id,
        [OP_PACK] = put_pack,          [OP_EXTRACT] = put_extract,
        [OP_BARRIER] = put_barrier,    [OP_SHUFFLE] = put_shuffle,
        [OP_MMA] = put_product,        [OP_LOAD_MATRIX] = put_matrix_load,
        [OP_ADDRESS] = put_address,    [OP_COPY] = put_copy,
        [OP_COMMIT_COPIES] = put_copy, [OP_AWAIT_COPIES] = put_copy,
        [OP_PRINT] = put_print,
    };
    /* clang-format on */
    if (moves_to_line(w->assembly, inst->position, &w->at)) {
        declare(w->assembly, SECTION_FILES, ".file %d \"%s\"", w->at.file,
                w->assembly->files.items[w->at.file - 1]);
        text_printf(&w->code, "    .loc %d %d 0\n", w->at.file, w->at.line);
    }
    const char *text =
        op_is(inst->op, OP_PURE) && inst->lanes == 1 ? instruction_for(w->assembly->c, inst) : NULL;
    if (text)
        put_pure(w, inst, text);
    else if (writers[inst->op])
        writers[inst->op](w, inst);
    else
        refuse_op(w->assembly, inst);
}

/* Whether one of the first `count` moves of a jump changes the value's register. */
static bool is_overwritten(const Writer *w, const BasicBlock *jump, int count, const Inst *value) {
    int owner = w->owners[ir_resolve((Inst *)value)->id];
    for (int i = 0; i < count; i++)
        if (w->owners[jump->next[0]->params.items[i]->id] == owner &&
            w->owners[ir_resolve(jump->args[i])->id] != owner)
            return true;
    return false;
}

/* All at once: an argument that an earlier move would overwrite is saved first. */
static void pass_arguments(Writer *w, const BasicBlock *from) {
    const InstList *params = &from->next[0]->params;
    Text moves = {.arena = w->arena};
    for (int i = 0; i < params->count; i++) {
        const Inst *arg = ir_resolve(from->args[i]), *param = params->items[i];
        bool is_idle = param->replacement || w->owners[arg->id] == w->owners[param->id];
        for (int lane = 0; !is_idle && lane < param->lanes; lane++) {
            const char *source = lane_of(w, arg, lane), *saved = source;
            if (is_overwritten(w, from, i, arg))
                put_move(w, arg->type, saved = temporary(w, arg->type), source);
            text_printf(&moves, "    mov.%s %s, %s;\n", types[arg->type].name,
                        lane_of(w, param, lane), saved);
        }
    }
    text_puts(&w->code, text_string(&moves));
}

static bool only_jumps(const BasicBlock *block) {
    return block->is_arm && block->insts.count == 0 && !block->condition && block->next[0];
}

/* The end of a loop. ptxas unrolls a loop and joins its threads again only if this branches
 * straight to the top, so the params are set first, for both ways. */
static bool is_latch(const Writer *w, const BasicBlock *block) {
    const BasicBlock *back = block->next[0], *out = block->next[1];
    if (!block->condition || !only_jumps(back) || back->next[0]->number > block->number ||
        (out->is_arm && !only_jumps(out)))
        return false;
    int moves = back->next[0]->params.count;
    for (int i = 0; out->is_arm && i < out->next[0]->params.count; i++)
        if (is_overwritten(w, back, moves, out->args[i]))
            return false;
    return !is_overwritten(w, back, moves, block->condition);
}

/* Returns how many blocks it has written. */
static int put_block(Writer *w, const BasicBlock *block) {
    const BasicBlock *next = block->next[0];
    text_printf(&w->code, "$L%d:\n", block->number);
    if (block->stays_rolled)
        put(w, ".pragma \"nounroll\"");
    for (int i = 0; i < block->insts.count; i++)
        put_inst(w, block->insts.items[i]);
    if (is_latch(w, block)) {
        pass_arguments(w, next);
        put(w, "@%s bra $L%d", in_register(w, block->condition), next->next[0]->number);
        if (block->next[1]->number != block->number + 2)
            put(w, "bra $L%d", block->next[1]->number);
        return 2;
    }
    if (block->condition) {
        bool falls_if_true = next->number == block->number + 1;
        put(w, "@%s%s bra $L%d", falls_if_true ? "!" : "", in_register(w, block->condition),
            block->next[falls_if_true]->number);
        next = block->next[!falls_if_true];
    } else if (next) {
        pass_arguments(w, block);
    }
    if (!next)
        put(w, "ret");
    else if (next->number != block->number + 1)
        put(w, "bra $L%d", next->number);
    return 1;
}

static bool fits_in_registers(const Function *function, const Array *array) {
    FOR_EACH_NESTED (inst, function->body) {
        const Inst *index = inst->array == array ? ir_resolve(inst->args[0]) : NULL;
        if (index &&
            (index->op != OP_CONST || index->imm >= (Bits)array->length || inst->lanes > 1))
            return false;
    }
    return array->space == SPACE_PRIVATE && array->element == type_widened(array->element);
}

static void declare_array(Writer *w, const Function *function, const Array *array) {
    if (fits_in_registers(function, array)) {
        w->array_registers[array->id] = new_registers(w, array->element, (int)array->length);
        return;
    }
    w->arrays[array->id] = FORMAT(w, "array%d", ++w->assembly->name_count);
    text_printf(&w->declarations, "    .%s .align 16 .b8 %s[%" PRId64 "]; // %s\n",
                spaces[array->space], w->arrays[array->id],
                MAX(array->length, 1) * type_size(array->element),
                plain_ascii(w->arena, array->name ? array->name : ""));
}

static void put_parameter(Writer *w, Text *out, const Kernel *kernel, const Function *function,
                          int index) {
    const Array *array = array_argument(function, index);
    const Inst *number = number_argument(function, index);
    const char *type = array ? "u64" : types[kernel->args[index].type].name;
    const char *name = array ? array->name : number ? number->name : NULL;
    text_printf(out, "    .param .%s arg%d%s%s%s\n", type, index,
                index + 1 < kernel->arg_count ? "," : "", name ? " // " : "",
                name ? plain_ascii(w->arena, name) : "");
    if (array) {
        const char *generic = temporary(w, TYPE_I64);
        put(w, "ld.param.u64 %s, [arg%d]", generic, index);
        put(w, "cvta.to.global.u64 %s, %s", w->arrays[array->id] = temporary(w, TYPE_I64), generic);
    } else if (number) {
        put(w, "ld.param.%s %s, [arg%d]", type, name_of(w, number), index);
    }
}

void ptx_add_kernel(Assembly *assembly, const Kernel *kernel, const Function *function) {
    Arena *arena = assembly->arena;
    Writer w = {.assembly = assembly,
                .arena = arena,
                .declarations = {.arena = arena},
                .code = {.arena = arena},
                .owners = share_registers(function),
                .registers = NEW_ARRAY(arena, int, function->value_count),
                .arrays = NEW_ARRAY(arena, const char *, assembly->c->arrays.count),
                .array_registers = NEW_ARRAY(arena, int, assembly->c->arrays.count)};
    Text *out = &assembly->sections[SECTION_KERNELS];
    text_printf(out, "\n// %s: %s\n.visible .entry %s(\n", plain_ascii(arena, function->name),
                kernel->schedule, kernel->name);
    for (int i = 0; i < kernel->arg_count; i++)
        put_parameter(&w, out, kernel, function, i);
    text_printf(out, ")\n.reqntid %d, %d, %d\n", kernel->group_size[0], kernel->group_size[1],
                kernel->group_size[2]);
    if (kernel->groups_a_unit > 0)
        text_printf(out, ".minnctapersm %d\n", kernel->groups_a_unit);
    for (int i = 0; i < function->arrays.count; i++)
        if (function->arrays.items[i]->space != SPACE_GLOBAL)
            declare_array(&w, function, function->arrays.items[i]);
    BlockList blocks = flatten(assembly, function);
    for (int i = 0; i < blocks.count;)
        i += put_block(&w, blocks.items[i]);
    text_printf(out, "{\n%s",
                strstr(text_string(&w.code), "%half") ? "    .reg .b16 %half;\n" : "");
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (w.register_counts[type] > 0)
            text_printf(out, "    .reg .%s %s<%d>;\n",
                        type_is_float(type) ? types[type].name : types[type].bits,
                        types[type].prefix, w.register_counts[type] + 1);
    text_printf(out, "%s%s}\n", text_string(&w.declarations), w.code.chars);
}

/* The driver compiles for the GPU that it has, so the target only says what the code relies on. */
void ptx_begin(Assembly *assembly) {
    static const int steps[] = {80, 70, FIRST_WITH_DP4A, 60, 50, 35};
    bool needs_fp8 = assembly->c->multiplies_fp8;
    size_t step = 0;
    while (step + 1 < COUNT_OF(steps) && steps[step] > assembly->c->target->ptx_architecture)
        step++;
    declare(assembly, SECTION_MODEL, ".version %s\n.target sm_%d\n.address_size 64",
            needs_fp8 ? "8.4" : "7.0", needs_fp8 ? FIRST_WITH_FP8 : steps[step]);
}
