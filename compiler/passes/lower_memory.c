/* Settles where the task's own arrays live, and replaces what a device lacks by plain code. */
#include "compiler/analysis/varying.h"
#include "compiler/emit/emit.h"
#include "compiler/schedule/nest.h"

enum { MAX_BYTES_A_THREAD = 256 << 10, SERIAL_BYTES_IN_SCRATCH = 16 << 10, MAX_EXCHANGED = 8 };

typedef struct Lowering {
    Compilation *c;
    const Inst *kernel;
    const bool *varying;
    Array *exchanges[MAX_EXCHANGED][TYPE_COUNT];
} Lowering;

static bool is_single_thread(const Inst *kernel) {
    for (int axis = 0; axis < 3; axis++)
        if (!ir_is_const(kernel->args[axis], 1) || kernel->construct->group_size[axis] != 1)
            return false;
    return true;
}

/* A single thread may run on the Java caller's stack, so its arrays share one small allowance. */
static void place_arrays(const Inst *kernel, const Inst **users) {
    int64_t kept_bytes = 0;
    FOR_EACH_NESTED (inst, ir_region(kernel, 0)) {
        Array *array = inst->array;
        if (!array || array->space != SPACE_PRIVATE || users[array->id] == kernel)
            continue;
        int64_t total = kept_bytes + array->length * type_size(array->element);
        if (users[array->id] || (total > SERIAL_BYTES_IN_SCRATCH && is_single_thread(kernel)))
            array->space = SPACE_GLOBAL;
        else
            kept_bytes = total;
        users[array->id] = kernel;
    }
}

static int64_t private_limit(const Target *target, const Inst *kernel) {
    const int *size = kernel->construct->group_size;
    int64_t share = target->group_stack_bytes / ((int64_t)size[0] * size[1] * size[2]);
    return target->group_stack_bytes > 0 ? MIN(share, MAX_BYTES_A_THREAD) : MAX_BYTES_A_THREAD;
}

/* A constant or a parameter stands in no block, so it shows only as an operand. */
static bool uses_doubles(const Inst *inst) {
    for (int i = 0; i < inst->arg_count; i++)
        if (inst->args[i]->type == TYPE_F64)
            return true;
    return inst->type == TYPE_F64;
}

static bool computes_floats(const Inst *inst) {
    bool only_moves = inst->op == OP_SELECT || inst->op == OP_BITCAST;
    return (op_is(inst->op, OP_PURE) && !only_moves && inst->args[0]->type == TYPE_F32) ||
           (inst->op == OP_ATOMIC_ADD && inst->type == TYPE_F32);
}

/* What keeps the device from giving Java's result, or NULL. */
static const char *lack_for(const Compilation *c, const Inst *inst) {
    const Target *target = c->target;
    if (!target->has_fp64 && uses_doubles(inst))
        return "has no `double` arithmetic";
    if (inst->op == OP_ATOMIC_ADD && type_size(inst->type) == 8 && !target->has_int64_atomics)
        return "has no 64-bit atomics";
    if (inst->op == OP_PRINT && target->dialect == DIALECT_METAL)
        return "cannot print";
    if (c->request->options.relaxed_math || !computes_floats(inst))
        return NULL;
    if (target->has_inexact_floats)
        return "does not round floats as Java does; -Dtornado.math=relaxed accepts that";
    if (emitter_mends_floats(target))
        return NULL;
    return target->flushes_subnormals
               ? "flushes subnormal floats to zero; -Dtornado.math=relaxed accepts that"
               : NULL;
}

static void check_limits(Compilation *c, const Inst *kernel) {
    bool *seen = NEW_ARRAY(c->arena, bool, c->arrays.count);
    int64_t bytes[SPACE_PRIVATE + 1] = {0};
    const int64_t limits[] = {INT64_MAX, c->target->local_memory_bytes,
                              private_limit(c->target, kernel)};
    FOR_EACH_NESTED (inst, ir_region(kernel, 0)) {
        const Array *array = inst->array;
        const char *lack = lack_for(c, inst);
        if (lack) {
            complain(c, E_DEVICE_LIMIT, inst->position, "the device %s", lack);
            return;
        }
        if (!array || array->space == SPACE_GLOBAL || seen[array->id])
            continue;
        seen[array->id] = true;
        bytes[array->space] += array->length * type_size(array->element);
        if (bytes[array->space] > limits[array->space]) {
            complain(c, E_DEVICE_LIMIT, inst->position,
                     "the kernel's %s arrays take %lld bytes or more, and %lld is the limit",
                     array->space == SPACE_LOCAL ? "local" : "private",
                     (long long)bytes[array->space], (long long)limits[array->space]);
            return;
        }
    }
}

static void clear_array(Builder *b, Array *array) {
    Inst *zero = ir_const(b, type_widened(array->element), 0);
    Inst *loop = ir_begin_for(b, ir_int(b, 0), ir_int(b, array->length), ir_int(b, 1), NULL, 0);
    ir_store(b, array, ir_param(loop, 0), zero);
    ir_end(b, loop);
}

static void lower_private_atomic(Rewriter *r, const Inst *inst) {
    Builder *b = r->b;
    Inst **args = mapped_all(r, inst->args, inst->arg_count);
    Inst *old = ir_load(b, inst->array, args[0]);
    ir_store(b, inst->array, args[0],
             inst->op == OP_ATOMIC_ADD
                 ? ir_binary(b, OP_ADD, old, args[1])
                 : ir_select(b, ir_binary(b, OP_EQ, old, args[1]), args[2], old));
    map_value(r, inst, old);
}

static bool continues_exchange(const Inst *first, const Inst *inst) {
    for (const Inst *earlier = first; inst->op == OP_SHUFFLE && earlier != inst;
         earlier = earlier->next)
        if (inst->args[0] == earlier || inst->args[1] == earlier)
            return false;
    return inst->op == OP_SHUFFLE;
}

/* Through local memory, which takes the whole group and not just one subgroup. Shuffles in a row
 * share their barriers. */
static void lower_shuffles(Rewriter *r, const Inst *first) {
    Lowering *l = r->context;
    Builder *b = r->b;
    l->varying = l->varying ? l->varying : varying_in_group(r->source);
    if (is_divergent(l->varying, first))
        complain(l->c, E_DEVICE_LIMIT, first->position,
                 "the device has no subgroups, so the whole group must reach this call");
    int size, count = 0, used = 0;
    Inst *thread = thread_in_group(b, l->kernel, &size);
    const Inst *shuffles[MAX_EXCHANGED];
    Array *homes[MAX_EXCHANGED];
    for (const Inst *inst = first; count < MAX_EXCHANGED && continues_exchange(first, inst);
         inst = inst->next, count++) {
        int same = 0;
        for (shuffles[count] = inst; shuffles[same]->args[0] != inst->args[0];)
            same++;
        if (same == count) {
            Array **home = &l->exchanges[used++][inst->type];
            *home = *home ? *home : new_array(l->c, "exchange", inst->type, SPACE_LOCAL, size);
            ir_store(b, homes[same] = *home, thread, mapped(r, inst->args[0]));
        }
        homes[count] = homes[same];
    }
    ir_barrier(b, false);
    for (int i = 0; i < count; i++) {
        Inst *source = ir_binary(b, OP_OR, ir_binary_int(b, OP_AND, thread, -SUBGROUP_SIZE),
                                 mapped(r, shuffles[i]->args[1]));
        source = ir_select(b, ir_binary_int(b, OP_LT, source, size), source, thread);
        map_value(r, shuffles[i], ir_load(b, homes[i], source));
    }
    ir_barrier(b, false);
}

static bool visit(Rewriter *r, Inst *inst) {
    Lowering *l = r->context;
    if (inst->op == OP_KERNEL)
        *l = (Lowering){.c = l->c, .kernel = inst, .varying = l->varying};
    if (inst->op == OP_SHUFFLE && r->map[inst->id])
        return true;
    if (inst->op == OP_NEW_ARRAY)
        clear_array(r->b, inst->array);
    else if ((inst->op == OP_ATOMIC_ADD || inst->op == OP_ATOMIC_CAS) &&
             (inst->array->space == SPACE_PRIVATE ||
              (l->c->target->is_fpga && is_single_thread(l->kernel))))
        lower_private_atomic(r, inst);
    else if (inst->op == OP_SHUFFLE && l->c->target->subgroup_size == 0)
        lower_shuffles(r, inst);
    else
        return false;
    return true;
}

Function *pass_lower_memory(Compilation *c, Function *function) {
    const Inst **users = NEW_ARRAY(c->arena, const Inst *, c->arrays.count);
    FOR_EACH_NESTED (inst, function->body)
        if (inst->op == OP_KERNEL)
            place_arrays(inst, users);
    function = rewrite_function(function, visit, &(Lowering){.c = c});
    FOR_EACH_NESTED (inst, function->body)
        if (inst->op == OP_KERNEL)
            check_limits(c, inst);
    return function;
}
