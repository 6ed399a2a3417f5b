/* KernelContext's `mma` and `asyncCopy` methods: their fragments, tile layouts and checks. */
#include "compiler/analysis/evaluate.h"
#include "compiler/frontend/warp.h"
#include "compiler/maths/term.h"

#define HALVES "[L" API_PACKAGE "types/HalfFloat;"
#define NATIVE_ARRAY(name) "L" API_PACKAGE "types/arrays/" name "Array;"
#define SHAPE "L" API_PACKAGE "enums/MMAShape;"

enum { MOST_PENDING_GROUPS = 63 };

typedef enum { LEFT_HALVES, RIGHT_HALVES, LEFT_BYTES, RIGHT_BYTES, FLOATS, INTS } FragmentKind;

#define FRAGMENT(id, type, count)                                                                  \
    [id] = {.kind = SHAPE_FRAGMENT, .descriptor = (type), .field_count = (count)}
static const Shape fragments[] = {
    FRAGMENT(LEFT_HALVES, HALVES, LEFT_WORDS), FRAGMENT(RIGHT_HALVES, HALVES, RIGHT_WORDS),
    FRAGMENT(LEFT_BYTES, "[B", LEFT_WORDS),    FRAGMENT(RIGHT_BYTES, "[B", RIGHT_WORDS),
    FRAGMENT(FLOATS, "[F", SUM_COUNT),         FRAGMENT(INTS, "[I", SUM_COUNT),
};

typedef struct Operation Operation;

/* One call, with a single object for each array. */
typedef struct Use {
    Frontend *f;
    const Call *call;
    const Operation *operation;
    const Value *args;
    int arg_count;
} Use;

struct Operation {
    const char *name, *descriptor;
    /* Pushes the result. False if there is none to push, as after an error. */
    bool (*run)(const Use *use);
    FragmentKind fragment; /* What it gives, or stores. */
    MatrixFormat format;
};

static bool push_result(const Use *use, Inst *const *numbers) {
    push_fragment(use->f, &fragments[use->operation->fragment], numbers);
    return true;
}

static bool can_stand_for(const Shape *shape, FragmentKind kind) {
    const Shape *wanted = &fragments[kind];
    return shape == wanted || (kind >= FLOATS && shape->kind == SHAPE_ARRAY &&
                               shape->field_count == wanted->field_count &&
                               equals(shape->descriptor, wanted->descriptor));
}

static bool read_fragment(const Use *use, int index, FragmentKind kind, Inst **numbers) {
    static const char *const makers[] = {"`mmaLoadA`",
                                         "`mmaLoadB` or `mmaLoadBSwizzled`",
                                         "`mmaLoadAInt8` or `mmaLoadAFP8`",
                                         "`mmaLoadBInt8` or `mmaLoadBFP8`",
                                         "`mmaFragment`, a product or `new float[4]`",
                                         "`mmaFragmentInt`, a product or `new int[4]`"};
    Frontend *f = use->f;
    Value value = use->args[index];
    for (const Ref *ref = value.refs; ref < value.refs + value.ref_count; ref++) {
        const Virtual *object = virtual_of(f, *ref);
        if (ref->kind == REF_NULL || (object && can_stand_for(object->shape, kind)))
            continue;
        if (ref->kind != REF_OPAQUE)
            refuse(f, E_UNSUPPORTED, "argument %d of `%s` must come from %s", index + 1,
                   use->call->name, makers[kind]);
        return false;
    }
    for (int k = 0; k < fragments[kind].field_count; k++)
        numbers[k] = ir_const(f->b, kind == FLOATS ? TYPE_F32 : TYPE_I32, 0);
    choose_numbers(f, value, numbers, fragments[kind].field_count);
    return true;
}

static bool read_array(const Use *use, int index, Type element, Elements *elements) {
    Frontend *f = use->f;
    Ref ref = use->args[index].refs[0];
    if (ref.kind == REF_MEMORY && ref.memory->element_class)
        *elements = (Elements){ref.memory->parts[0], ref.memory->length, FAULT_ARRAY_INDEX};
    else if (!elements_of(f, ref, elements))
        elements->array = NULL;
    if (elements->array && elements->array->element == element)
        return true;
    if (ref.kind != REF_OPAQUE && !f->world->knows_only_types)
        refuse(f, E_UNSUPPORTED, "`%s` cannot use the array that is its argument %d",
               use->call->name, index + 1);
    return false;
}

/* `value` is left alone where only the checker does not know it. */
static bool read_constant(const Use *use, int index, Bits *value) {
    Bits known;
    Certainty certainty = evaluate_at_launch(use->args[index].number, true, &known);
    if (certainty == VARIES)
        refuse(use->f, E_UNSUPPORTED,
               "argument %d of `%s` must be a constant or a scalar argument of the task", index + 1,
               use->call->name);
    *value = certainty == KNOWN ? known : *value;
    return certainty != VARIES;
}

static Term term_at(const Use *use, int index) {
    return term_of(use->f->b, use->args[index].number);
}

/* A thread that runs a `finally` block for its own fault is alone. */
static bool joins_lanes(const Use *use) {
    use->f->c->uses_matrices = true;
    if (use->f->unwindings.count > 0)
        refuse(use->f, E_UNSUPPORTED, "a `finally` block cannot call `%s`", use->call->name);
    return use->f->unwindings.count == 0;
}

static bool fill(const Use *use) {
    Inst *value = use->args[0].number;
    return push_result(use, (Inst *[SUM_COUNT]){value, value, value, value});
}

static bool has_right_depth(const Use *use) {
    Bits wanted = use->operation->fragment >= LEFT_BYTES ? 32 : 16, depth = wanted;
    if (read_constant(use, 1, &depth) && depth != wanted)
        refuse(use->f, E_UNSUPPORTED, "`%s` loads tiles of depth %d, not %d", use->call->name,
               (int)wanted, (int)depth);
    return depth == wanted;
}

/* The constant part stays apart, so that the loads of neighbouring tiles share an address. */
static Term offset_in_rows(const Use *use) {
    Frontend *f = use->f;
    Term bytes = use->arg_count > 2 ? term_at(use, 2) : term_of(f->b, ir_int(f->b, 0));
    Inst *is_misaligned = NE(AND(bytes, MATRIX_ROW_BYTES - 1), 0).inst;
    if (ir_is_const(is_misaligned, true))
        refuse(f, E_UNSUPPORTED, "the byte offset of `%s` must be a multiple of 16, and is %d",
               use->call->name, (int)bytes.inst->imm);
    else
        raise_illegal_argument(f, is_misaligned, "A tile's byte offset must be a multiple of 16");
    Inst *const *parts = bytes.inst->args;
    if (bytes.inst->op == OP_ADD && parts[1]->op == OP_CONST &&
        parts[1]->imm % MATRIX_ROW_BYTES == 0)
        return ADD(SHR(term_of(f->b, parts[0]), 4), SHR(term_of(f->b, parts[1]), 4));
    return SHR(bytes, 4);
}

/* A left tile has 16 rows of 32 bytes, and a right one 16 rows of 16. */
static bool load(const Use *use) {
    Frontend *f = use->f;
    bool is_swizzled = starts_with(use->call->descriptor, "(" HALVES);
    int words = fragments[use->operation->fragment].field_count;
    Elements tile;
    if (!joins_lanes(use) || !has_right_depth(use) ||
        !read_array(use, 0, is_swizzled ? TYPE_I16 : TYPE_I32, &tile))
        return false;
    if (tile.array->space != SPACE_LOCAL) {
        refuse(f, E_UNSUPPORTED, "`%s` reads only an array in local memory", use->call->name);
        return false;
    }
    Term lane = term_of(f->b, subgroup_lane(f)), row = AND(lane, 15);
    row = words == LEFT_WORDS ? ADD(MUL(row, 2), SHR(lane, 4))
          : is_swizzled       ? XOR(row, SHR(row, 3))
                              : row;
    int row_length = MATRIX_ROW_BYTES / type_size(tile.array->element);
    Term start = MUL(ADD(row, offset_in_rows(use)), row_length);
    Inst *checked = element_index(f, &tile, start.inst), *numbers[LEFT_WORDS];
    element_index(f, &tile, ADD(start, row_length - 1).inst);
    /* A thread that has failed one of those checks still reads a whole row. */
    tile.array->length = ceil_div(MAX(tile.array->length, 1), row_length) * row_length;
    warp_load(f, tile.array, checked, words == RIGHT_WORDS, numbers, words);
    return push_result(use, numbers);
}

static bool has_right_shape(const Use *use) {
    const char *wanted =
        matrix_info[use->operation->format].element_bits == 16 ? "M16N8K16" : "M16N8K32";
    Value shape = use->args[3];
    const Field *field = shape.ref_count == 1 && shape.refs[0].kind == REF_INPUT
                             ? use->f->c->program->inputs.items[shape.refs[0].index].field
                             : NULL;
    if (!field || !equals(field->owner->name, API_PACKAGE "enums/MMAShape") ||
        equals(field->name, wanted))
        return true;
    refuse(use->f, E_UNSUPPORTED, "`%s` has the shape %s, not %s", use->call->name, wanted,
           field->name);
    return false;
}

static bool multiply(const Use *use) {
    const Operation *operation = use->operation;
    bool has_halves = matrix_info[operation->format].element_bits == 16;
    Inst *operands[MMA_OPERANDS], **sums = operands + LEFT_WORDS + RIGHT_WORDS;
    if (!joins_lanes(use) || !has_right_shape(use) ||
        !read_fragment(use, 0, has_halves ? LEFT_HALVES : LEFT_BYTES, operands) ||
        !read_fragment(use, 1, has_halves ? RIGHT_HALVES : RIGHT_BYTES, operands + LEFT_WORDS) ||
        !read_fragment(use, 2, operation->fragment, sums))
        return false;
    warp_multiply(use->f, operation->format, operands);
    return push_result(use, sums);
}

static bool store(const Use *use) {
    Frontend *f = use->f;
    FragmentKind kind = use->operation->fragment;
    Inst *sums[SUM_COUNT] = {0};
    Elements target;
    f->c->uses_matrices = true;
    if (!read_fragment(use, 0, kind, sums) ||
        !read_array(use, 1, kind == FLOATS ? TYPE_F32 : TYPE_I32, &target))
        return false;
    Term lane = term_of(f->b, subgroup_lane(f));
    Term row = ADD(term_at(use, 2), SHR(lane, 2));
    Term column = ADD(term_at(use, 3), MUL(AND(lane, 3), 2));
    for (int i = 0; i < SUM_COUNT; i++) {
        Term index = ADD(MUL(ADD(row, i < 2 ? 0 : 8), term_at(use, 4)), ADD(column, i % 2));
        ir_store(f->b, target.array, element_index(f, &target, index.inst), sums[i]);
    }
    return true;
}

static bool copy(const Use *use) {
    Frontend *f = use->f;
    Type element = strstr(use->call->descriptor, "HalfFloatArray") ? TYPE_I16 : TYPE_I8;
    Elements tile, source;
    if (!read_array(use, 0, TYPE_I32, &tile) || !read_array(use, 2, element, &source))
        return false;
    Inst *from[4];
    for (int i = 0; i < 4 / type_size(element); i++)
        from[i] = element_index(f, &source, ADD(term_at(use, 3), i).inst);
    start_copy(f, tile.array, element_index(f, &tile, use->args[1].number), source.array, from);
    return true;
}

static bool commit(const Use *use) {
    order_copies(use->f, OP_COMMIT_COPIES, 0);
    return true;
}

/* To wait for more groups than the kernel asks is always right. */
static bool await(const Use *use) {
    Bits groups = 0;
    if (evaluate_at_launch(use->args[0].number, true, &groups) != KNOWN)
        groups = 0;
    order_copies(use->f, OP_AWAIT_COPIES, (Bits)MIN(MAX((int64_t)groups, 0), MOST_PENDING_GROUPS));
    return true;
}

/* clang-format off */
static const Operation operations[] = {
    {"mmaFragment",        "(F)[F",                                   fill,     FLOATS,       0},
    {"mmaFragmentInt",     "(I)[I",                                   fill,     INTS,         0},
    {"mmaLoadA",           "([II)" HALVES,                            load,     LEFT_HALVES,  0},
    {"mmaLoadA",           "([III)" HALVES,                           load,     LEFT_HALVES,  0},
    {"mmaLoadB",           "([II)" HALVES,                            load,     RIGHT_HALVES, 0},
    {"mmaLoadB",           "([III)" HALVES,                           load,     RIGHT_HALVES, 0},
    {"mmaLoadBSwizzled",   "(" HALVES "I)" HALVES,                    load,     RIGHT_HALVES, 0},
    {"mmaLoadBSwizzled",   "(" HALVES "II)" HALVES,                   load,     RIGHT_HALVES, 0},
    {"mmaLoadAInt8",       "([II)[B",                                 load,     LEFT_BYTES,   0},
    {"mmaLoadAFP8",        "([II)[B",                                 load,     LEFT_BYTES,   0},
    {"mmaLoadBInt8",       "([II)[B",                                 load,     RIGHT_BYTES,  0},
    {"mmaLoadBFP8",        "([II)[B",                                 load,     RIGHT_BYTES,  0},
    {"mma",                "(" HALVES HALVES "[F" SHAPE ")[F",        multiply, FLOATS,       MATRIX_F16},
    {"mmaBF16",            "(" HALVES HALVES "[F" SHAPE ")[F",        multiply, FLOATS,       MATRIX_BF16},
    {"mmaFP8E4M3",         "([B[B[F" SHAPE ")[F",                     multiply, FLOATS,       MATRIX_E4M3},
    {"mmaFP8E5M2",         "([B[B[F" SHAPE ")[F",                     multiply, FLOATS,       MATRIX_E5M2},
    {"mmaInt8",            "([B[B[I" SHAPE ")[I",                     multiply, INTS,         MATRIX_S8},
    {"mmaStore",           "([F" NATIVE_ARRAY("Float") "III)V",       store,    FLOATS,       0},
    {"mmaStoreInt",        "([I" NATIVE_ARRAY("Int") "III)V",         store,    INTS,         0},
    {"asyncCopyToLocal",   "([II" NATIVE_ARRAY("HalfFloat") "I)V",    copy,     0,            0},
    {"asyncCopyToLocal",   "([II" NATIVE_ARRAY("FP8") "I)V",          copy,     0,            0},
    {"asyncCopyToLocal",   "([II" NATIVE_ARRAY("Byte") "I)V",         copy,     0,            0},
    {"asyncCopyCommit",    "()V",                                     commit,   0,            0},
    {"asyncCopyWaitGroup", "(I)V",                                    await,    0,            0},
};
/* clang-format on */

static bool is_array_argument(const Operation *operation, int index) {
    return operation->run == copy ? index == 0 || index == 2
                                  : operation->run == (index == 0 ? load : store) && index < 2;
}

/* Takes each array argument's alternatives in turn. Every argument has one slot. */
static void perform(Frontend *f, const void *context) {
    Use use = *(const Use *)context;
    int slots = parameter_slots(use.call->descriptor);
    for (int i = 0; i < slots; i++) {
        const Value *arg = peek(f, slots - 1 - i);
        if (is_array_argument(use.operation, i) &&
            (arg->ref_count != 1 || arg->refs[0].kind == REF_NULL)) {
            for_each_object(f, slots - 1 - i, perform, context);
            return;
        }
    }
    use.args = pop_arguments(f, use.call->descriptor, 0, &use.arg_count);
    drop(f, 1);
    if (!use.operation->run(&use) && *return_type(use.call->descriptor) != 'V')
        push(f, opaque_value(f, return_type(use.call->descriptor)));
}

bool invoke_tensor_core(Frontend *f, const Call *call) {
    for (const Operation *row = operations; row < operations + COUNT_OF(operations); row++) {
        if (equals(row->name, call->name) && equals(row->descriptor, call->descriptor)) {
            perform(f, &(Use){.f = f, .call = call, .operation = row});
            return true;
        }
    }
    return false;
}

bool writes_source_of_copy(const Function *function) {
    FOR_EACH_NESTED (source, function->body) {
        if (source->op != OP_ADDRESS)
            continue;
        FOR_EACH_NESTED (inst, function->body)
            if (ir_writes(inst) && arrays_may_alias(inst->array, source->array))
                return true;
    }
    return false;
}
