/* The methods whose bytecode is not what a device should run. */
#include "compiler/frontend/warp.h"

typedef struct MathRow {
    const char *name;
    Op op;
} MathRow;

/* clang-format off */
static const MathRow math_rows[] = {
    {"sqrt", OP_SQRT},   {"abs", OP_ABS},     {"min", OP_MIN},     {"max", OP_MAX},
    {"floor", OP_FLOOR}, {"ceil", OP_CEIL},   {"rint", OP_RINT},   {"fma", OP_FMA},
    {"exp", OP_EXP},     {"expm1", OP_EXPM1}, {"log", OP_LOG},     {"log2", OP_LOG2},
    {"log10", OP_LOG10}, {"log1p", OP_LOG1P}, {"cbrt", OP_CBRT},   {"pow", OP_POW},
    {"sin", OP_SIN},     {"cos", OP_COS},     {"tan", OP_TAN},     {"asin", OP_ASIN},
    {"acos", OP_ACOS},   {"atan", OP_ATAN},   {"atan2", OP_ATAN2}, {"sinh", OP_SINH},
    {"cosh", OP_COSH},   {"tanh", OP_TANH},   {"asinh", OP_ASINH}, {"acosh", OP_ACOSH},
    {"sinpi", OP_SINPI}, {"cospi", OP_COSPI}, {"hypot", OP_HYPOT}, {"multiplyHigh", OP_MUL_HIGH},
    {"IEEEremainder", OP_REMAINDER},
};
static const MathRow number_rows[] = {
    {"bitCount", OP_BIT_COUNT},          {"numberOfLeadingZeros", OP_LEADING_ZEROS},
    {"floatToRawIntBits", OP_BITCAST},   {"intBitsToFloat", OP_BITCAST},
    {"doubleToRawLongBits", OP_BITCAST}, {"longBitsToDouble", OP_BITCAST},
    {"floatToFloat16", OP_TO_HALF},      {"float16ToFloat", OP_FROM_HALF},
};
/* clang-format on */

static Op find_row(const MathRow *rows, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (equals(rows[i].name, name))
            return rows[i].op;
    return OP_COUNT;
}

/* Whether the descriptor is one that the op's signature allows. */
static bool suits(Op op, const char *descriptor) {
    const char *signature = op_info[op].signature;
    size_t count = strlen(signature) - 2;
    if (strlen(descriptor) != count + 3 ||
        strspn(descriptor + 1, (char[]){descriptor[1], 0}) != count)
        return false;
    const char *allowed = *signature == 'F'   ? "FD"
                          : *signature == 'I' ? "IJ"
                          : op == OP_DP4A     ? "I"
                                              : "IJFDS";
    return strchr(allowed, descriptor[1]) &&
           type_of_descriptor(descriptor + count + 2) != TYPE_VOID;
}

static bool invoke_op(Frontend *f, const Call *call, Op op) {
    if (op == OP_COUNT || !suits(op, call->descriptor))
        return false;
    int count;
    const Value *values = pop_arguments(f, call->descriptor, 0, &count);
    Inst *args[3] = {0};
    for (int i = 0; i < count; i++)
        args[i] = values[i].number;
    Type result = type_of_descriptor(return_type(call->descriptor));
    push_number(f, op == OP_BITCAST ? ir_cast(f->b, op, result, args[0])
                                    : ir_op(f->b, op, args, count));
    return true;
}

static bool invoke_math(Frontend *f, const Call *call) {
    Op op = find_row(math_rows, COUNT_OF(math_rows), call->name);
    bool is_api = starts_with(call->owner, API_PACKAGE);
    /* StrictMath promises fdlibm's bits, and TornadoMath has its own idea of NaN in these three. */
    if (op == OP_COUNT ||
        (equals(call->owner, "java/lang/StrictMath") && op_is(op, OP_APPROXIMATE)) ||
        (is_api && (op == OP_ABS || op == OP_MIN || op == OP_MAX)))
        return false;
    return invoke_op(f, call, op);
}

static bool invoke_on_box(Frontend *f, const Call *call, char letter) {
    if (!equals(call->name, "valueOf") || call->descriptor[1] != letter ||
        call->descriptor[2] != ')')
        return invoke_op(f, call, find_row(number_rows, COUNT_OF(number_rows), call->name));
    push(f, box(f, letter, pop_typed(f, call->descriptor + 1).number));
    return true;
}

/* The stack holds an array, an index and, unless `op` is LOAD, a value. */
typedef struct Access {
    Op op;
    const char *type;
} Access;

static void access_element(Frontend *f, const void *context) {
    const Access *access = context;
    Inst *value = access->op == OP_LOAD ? NULL : pop_typed(f, access->type).number;
    Inst *index = pop_number(f, TYPE_I32);
    Ref ref = pop_ref(f).refs[0];
    Elements elements;
    if (elements_of(f, ref, &elements) &&
        elements.array->element == type_of_descriptor(access->type)) {
        Inst *args[] = {element_index(f, &elements, index), value};
        value = ir_access(f->b, access->op, elements.array, args, value ? 2 : 1);
    } else {
        if (ref.kind != REF_OPAQUE && !f->world->knows_only_types)
            refuse(f, E_UNSUPPORTED, "a kernel cannot use this array that way");
        value = opaque_value(f, access->type).number;
    }
    if (access->op == OP_LOAD)
        push_number(f, value);
}

static bool invoke_on_native_array(Frontend *f, const Call *call) {
    if (equals(call->name, "<init>") && equals(call->descriptor, "(II)V")) {
        construct_native_array(f);
        return true;
    }
    bool loads = starts_with(call->name, "load");
    Access access = {loads ? OP_LOAD : OP_STORE, call->descriptor + (loads ? 3 : 2)};
    if ((!loads && !starts_with(call->name, "store")) || strlen(call->descriptor) != 5U - loads ||
        type_of_descriptor(access.type) == TYPE_VOID)
        return false;
    access_element(f, &access);
    return true;
}

bool read_context_field(Frontend *f, const Field *field) {
    static const MathRow rows[] = {{"globalId", OP_GLOBAL_ID},
                                   {"groupId", OP_GROUP_ID},
                                   {"localId", OP_LOCAL_ID},
                                   {"globalGroupSize", OP_GLOBAL_SIZE},
                                   {"localGroupSize", OP_GROUP_SIZE}};
    for (size_t i = 0;
         equals(field->owner->name, API_PACKAGE "KernelContext") && i < COUNT_OF(rows); i++) {
        if (!starts_with(field->name, rows[i].name))
            continue;
        int axis = ((field->name[strlen(rows[i].name)] | 32) - 'x') & 3;
        Inst *value = grid_value(f->c, f->b, rows[i].op, MIN(axis, 2));
        ir_name(value, field->name);
        f->c->uses_threads = true;
        push(f, box(f, 'I', value));
        return true;
    }
    return false;
}

static bool invoke_subgroup(Frontend *f, const Call *call) {
    Builder *b = f->b;
    bool shifts = equals(call->name, "simdShuffleDown"), sums = equals(call->name, "simdSum");
    if (!shifts && !sums && !equals(call->name, "simdBroadcastFirst"))
        return false;
    Inst *lane = subgroup_lane(f), *source = ir_int(b, 0);
    if (shifts) {
        source = ir_binary(b, OP_ADD, lane, pop_number(f, TYPE_I32));
        source = ir_select(b, ir_binary_int(b, OP_BELOW, source, SUBGROUP_SIZE), source, lane);
    }
    Inst *value = pop_number(f, TYPE_F32);
    for (int distance = SUBGROUP_SIZE / 2; sums && distance > 0; distance /= 2)
        value =
            ir_binary(b, OP_ADD, value,
                      ir_binary(b, OP_SHUFFLE, value, ir_binary_int(b, OP_XOR, lane, distance)));
    drop(f, 1);
    push_number(f, sums ? value : ir_binary(b, OP_SHUFFLE, value, source));
    return true;
}

static bool invoke_on_context(Frontend *f, const Call *call) {
    const char *result = return_type(call->descriptor);
    if (equals(call->name, "atomicAdd") && *result == 'V' && result - call->descriptor > 4) {
        Access access = {OP_ATOMIC_ADD, result - 2};
        for_each_object(f, 1 + slots_of(access.type), access_element, &access);
        drop(f, 1);
        return true;
    }
    if (ends_with(call->name, "Barrier")) {
        drop(f, 1);
        ir_barrier(f->b, starts_with(call->name, "global"));
    } else if (starts_with(call->name, "allocate") && *result == '[') {
        Inst *length = pop_number(f, TYPE_I32);
        drop(f, 1);
        push(f, new_memory(f, result, SPACE_LOCAL, length));
    } else if (!invoke_subgroup(f, call) && !invoke_tensor_core(f, call) &&
               !invoke_shared_tile(f, call)) {
        return false;
    }
    f->c->uses_threads = true;
    return true;
}

static Array *atomic_cell(Frontend *f, Ref ref) {
    const Virtual *object = virtual_of(f, ref);
    if (object && object->shape->kind == SHAPE_ATOMIC && object->fields[0].ref_count == 1)
        return object->fields[0].refs[0].memory ? object->fields[0].refs[0].memory->parts[0] : NULL;
    const ClassFile *cls = ref.kind == REF_INPUT ? class_of(f, ref) : NULL;
    const Field *field = cls ? world_resolve_field(f->world, cls, "value") : NULL;
    return field && *field->descriptor == 'I' ? field_on_device(f, ref.index, field) : NULL;
}

static bool invoke_on_atomic(Frontend *f, const Call *call) {
    Builder *b = f->b;
    const char *name = call->name;
    int count;
    const Value *args = pop_arguments(f, call->descriptor, 0, &count);
    Array *cell = atomic_cell(f, pop_ref(f).refs[0]);
    Inst *zero = ir_int(b, 0), *result = NULL;
    Inst *amount = strstr(name, "ncrement")                                 ? ir_int(b, 1)
                   : strstr(name, "ecrement")                               ? ir_int(b, -1)
                   : equals(name, "addAndGet") || equals(name, "getAndAdd") ? args[0].number
                                                                            : NULL;
    bool sets = equals(name, "set") || equals(name, "<init>") || equals(name, "lazySet");
    if (cell && amount) {
        result = ir_access(b, OP_ATOMIC_ADD, cell, (Inst *[]){zero, amount}, 2);
        result = ends_with(name, "AndGet") ? ir_binary(b, OP_ADD, result, amount) : result;
    } else if (cell && (equals(name, "get") || equals(name, "intValue"))) {
        result = ir_access(b, OP_ATOMIC_ADD, cell, (Inst *[]){zero, zero}, 2);
    } else if (cell && equals(name, "compareAndSet") && count == 2) {
        Inst *old =
            ir_access(b, OP_ATOMIC_CAS, cell, (Inst *[]){zero, args[0].number, args[1].number}, 3);
        result = ir_select(b, ir_binary(b, OP_EQ, old, args[0].number), ir_int(b, 1), zero);
    } else if (cell && sets) {
        ir_store(b, cell, zero, count > 0 ? args[0].number : zero);
    } else {
        refuse(f, E_UNSUPPORTED, "a kernel cannot call `AtomicInteger.%s` here", name);
    }
    if (*return_type(call->descriptor) != 'V')
        push(f, result ? number_value(result) : opaque_value(f, return_type(call->descriptor)));
    return true;
}

static bool invoke_check_index(Frontend *f, const Call *call) {
    if (!equals(call->name, "checkIndex") || !equals(call->descriptor, "(II)I"))
        return false;
    Inst *length = ir_binary_int(f->b, OP_MAX, pop_number(f, TYPE_I32), 0);
    push_number(f, checked_index(f, pop_number(f, TYPE_I32), length, FAULT_NATIVE_INDEX, NULL));
    return true;
}

bool invoke_intrinsic(Frontend *f, const Call *call) {
    const char *owner = call->owner;
    if (call->opcode != BC_INVOKESTATIC) {
        if (starts_with(owner, API_PACKAGE "types/arrays/"))
            return invoke_on_native_array(f, call);
        if (equals(owner, API_PACKAGE "KernelContext"))
            return invoke_on_context(f, call);
        return equals(owner, "java/util/concurrent/atomic/AtomicInteger") &&
               invoke_on_atomic(f, call);
    }
    if (equals(owner, "java/lang/Math") || equals(owner, "java/lang/StrictMath") ||
        equals(owner, API_PACKAGE "math/TornadoMath"))
        return invoke_math(f, call);
    if (equals(owner, API_PACKAGE "utils/QuantizationUtils"))
        return equals(call->name, "dp4a_packed") &&
               has_instructions_of(f->c->target, FIRST_WITH_DP4A) && invoke_op(f, call, OP_DP4A);
    if (unboxed_letter(owner))
        return invoke_on_box(f, call, unboxed_letter(owner));
    if (equals(owner, "java/lang/System") && equals(call->name, "arraycopy"))
        copy_elements(f);
    else if (equals(owner, API_PACKAGE "exceptions/Debug") && equals(call->name, "printf"))
        print_formatted(f);
    else
        return equals(owner, "java/util/Objects") && invoke_check_index(f, call);
    return true;
}
