#include "compiler/ir/builder.h"

/* A value that can be reused while its block is open. A STORE makes its value available too. */
struct Available {
    Inst *source;
    uint32_t hash;
    int array_version, memory_version;
    Available *next;
};

enum { MAX_SPECULATED = 6 };

Builder *ir_new_builder(Arena *arena, const char *name) {
    Builder *b = NEW(arena, Builder);
    *b = (Builder){.function = ir_new_function(arena, name), .arena = arena, .bucket_count = 128};
    b->buckets = NEW_ARRAY(arena, Available *, b->bucket_count);
    b->block = b->function->body;
    b->block->is_open = true;
    return b;
}

Inst *ir_new_inst(Function *function, Op op, Type type, Inst *const *args, int arg_count) {
    Inst *inst = NEW(function->arena, Inst);
    inst->op = op;
    inst->type = type;
    inst->lanes = 1;
    inst->id = function->value_count++;
    inst->arg_count = arg_count;
    inst->args = arg_count > 0 ? COPY_ARRAY(function->arena, args, arg_count) : NULL;
    return inst;
}

bool ir_is_unreachable(const Builder *b) {
    return b->dead_depth > 0 || (b->block->last && !ir_falls_through(b->block->last));
}

static int key_operands(const Inst *inst) {
    return inst->op == OP_STORE ? 1 : ir_operand_count(inst);
}

static Op key_op(const Inst *inst) {
    return inst->op == OP_STORE ? OP_LOAD : inst->op;
}

static uint32_t hash_of(const Inst *inst) {
    uint64_t hash = key_op(inst) + inst->imm * 67 + (inst->array ? inst->array->id * 4099U : 0);
    for (int i = 0; i < key_operands(inst); i++)
        hash = hash * 1000003 + (uint64_t)inst->args[i]->id;
    return (uint32_t)(hash * 0x9e3779b97f4a7c15U >> 32);
}

static Inst *value_of(Inst *source) {
    return source->op == OP_STORE ? source->args[1] : source;
}

static bool provides(const Builder *b, const Available *entry, const Inst *wanted) {
    Inst *source = entry->source;
    if (key_op(source) != wanted->op || source->imm != wanted->imm ||
        value_of(source)->type != wanted->type || value_of(source)->lanes != wanted->lanes ||
        (wanted->op == OP_LOAD && source->array != wanted->array) ||
        key_operands(source) != key_operands(wanted))
        return false;
    for (int i = 0; i < key_operands(wanted); i++)
        if (source->args[i] != wanted->args[i])
            return false;
    return wanted->op != OP_LOAD || !(wanted->array->is_written || b->is_discovering) ||
           (entry->array_version == wanted->array->version &&
            entry->memory_version == b->memory_version);
}

static Inst *find_available(Builder *b, const Inst *wanted) {
    uint32_t hash = hash_of(wanted);
    for (Available **link = &b->buckets[hash % (uint32_t)b->bucket_count]; *link;) {
        Available *entry = *link;
        if (entry->source->block && !entry->source->block->is_open) {
            *link = entry->next;
            continue;
        }
        if (entry->hash == hash && provides(b, entry, wanted)) {
            entry->source->is_read_back |= entry->source->op == OP_STORE;
            return value_of(entry->source);
        }
        link = &entry->next;
    }
    return NULL;
}

static void link_available(Builder *b, Available *entry) {
    Available **bucket = &b->buckets[entry->hash % (uint32_t)b->bucket_count];
    entry->next = *bucket;
    *bucket = entry;
}

static void make_available(Builder *b, Inst *source) {
    if (++b->available_count > 2 * b->bucket_count) {
        Available **old = b->buckets;
        int old_count = b->bucket_count;
        b->bucket_count *= 8;
        b->buckets = NEW_ARRAY(b->arena, Available *, b->bucket_count);
        for (int i = 0; i < old_count; i++) {
            for (Available *entry = old[i], *next; entry; entry = next) {
                next = entry->next;
                link_available(b, entry);
            }
        }
    }
    Available *entry = NEW(b->arena, Available);
    *entry = (Available){.source = source,
                         .hash = hash_of(source),
                         .array_version = source->array ? source->array->version : 0,
                         .memory_version = b->memory_version};
    link_available(b, entry);
}

static bool is_reusable(const Inst *inst) {
    return op_is(inst->op, OP_PURE | OP_THREAD | OP_FLOATING) || ir_is_check(inst) ||
           inst->op == OP_LOAD || inst->op == OP_PACK || inst->op == OP_EXTRACT ||
           inst->op == OP_ANY || inst->op == OP_PERMUTE;
}

static void attach_iteration(Builder *b, Inst *inst) {
    Inst **args = NEW_ARRAY(b->arena, Inst *, inst->arg_count + b->iteration_count);
    for (int i = 0; i < inst->arg_count + b->iteration_count; i++)
        args[i] = i < inst->arg_count ? inst->args[i] : b->iteration[i - inst->arg_count];
    inst->args = args;
    inst->arg_count += b->iteration_count;
    inst->iteration_count = b->iteration_count;
}

/* The next update of the element keeps its own load, or folding would merge the two. */
static bool may_be_update(const Inst *store) {
    const Inst *value = store->args[1];
    return store->array->is_reduce ||
           (store->array->space == SPACE_GLOBAL && value->op == OP_ADD &&
            type_is_integer(value->type) && value->args[1]->op == OP_CONST);
}

static void note_write(Builder *b, Inst *inst) {
    inst->array->is_written = true;
    inst->array->version++;
    b->memory_version += inst->array->overlap_group != 0;
    if (inst->op == OP_STORE && inst->array->element == inst->args[1]->type && !ir_mask(inst) &&
        inst->args[0]->lanes == 1 && !may_be_update(inst))
        make_available(b, inst);
}

Inst *ir_emit(Builder *b, const Inst *pattern) {
    Inst wanted = *pattern, *few[3];
    wanted.lanes = MAX(wanted.lanes, 1);
    wanted.args = pattern->arg_count <= 3 ? few : NEW_ARRAY(b->arena, Inst *, pattern->arg_count);
    for (int i = 0; i < pattern->arg_count; i++)
        wanted.args[i] = ir_resolve(pattern->args[i]);
    if (is_reusable(&wanted)) {
        Inst *same = op_is(wanted.op, OP_FLOATING) ? NULL : ir_fold(b, &wanted);
        if (same || (same = find_available(b, &wanted)))
            return same;
    }
    Inst *inst = ir_new_inst(b->function, wanted.op, wanted.type, wanted.args, wanted.arg_count);
    wanted.id = inst->id;
    wanted.args = inst->args;
    wanted.block = NULL;
    wanted.previous = wanted.next = wanted.replacement = NULL;
    wanted.position = b->position;
    *inst = wanted;
    if (inst->op == OP_PARAM)
        PUSH(b->arena, b->function->params, inst);
    if (!op_is(inst->op, OP_FLOATING)) {
        if (ir_is_unreachable(b))
            return inst;
        ir_insert(b->block, NULL, inst);
    }
    if (ir_can_fault(inst) && inst->iteration_count == 0)
        attach_iteration(b, inst);
    if (is_reusable(inst))
        make_available(b, inst);
    else if (ir_writes(inst))
        note_write(b, inst);
    else if (inst->op == OP_BARRIER || inst->op == OP_LAUNCH || inst->op == OP_AWAIT_COPIES)
        b->memory_version++;
    return inst;
}

Inst *ir_const(Builder *b, Type type, Bits bits) {
    return ir_emit(b, &(Inst){.op = OP_CONST, .type = type, .imm = bits_narrowed(type, bits)});
}

Inst *ir_int(Builder *b, int64_t value) {
    return ir_const(b, TYPE_I32, (Bits)value);
}

Inst *ir_bool(Builder *b, bool value) {
    return ir_const(b, TYPE_BOOL, value);
}

Inst *ir_op(Builder *b, Op op, Inst *const *args, int arg_count) {
    const Inst *like = args[op == OP_SELECT];
    char result = op_info[op].signature[arg_count + 1];
    Type type = result == 'b'   ? TYPE_BOOL
                : result == 'i' ? TYPE_I32
                : result == 'f' ? TYPE_F32
                                : like->type;
    return ir_emit(b, &(Inst){.op = op,
                              .type = type,
                              .lanes = op == OP_ANY ? 1 : like->lanes,
                              .args = (Inst **)args,
                              .arg_count = arg_count});
}

Inst *ir_unary(Builder *b, Op op, Inst *x) {
    return ir_op(b, op, &x, 1);
}

Inst *ir_binary(Builder *b, Op op, Inst *x, Inst *y) {
    return ir_op(b, op, (Inst *[]){x, y}, 2);
}

Inst *ir_binary_int(Builder *b, Op op, Inst *x, int64_t y) {
    Type type = op_info[op].signature[1] == 'i' ? TYPE_I32 : x->type;
    return ir_binary(b, op, x, ir_const(b, type, (Bits)y));
}

Inst *ir_scale_add(Builder *b, Inst *x, int64_t factor, Inst *addend) {
    return ir_binary(b, OP_ADD, ir_binary_int(b, OP_MUL, x, factor), addend);
}

Inst *ir_ceil_div(Builder *b, Inst *x, int64_t unit) {
    Inst *wide = ir_cast(b, OP_CONVERT, TYPE_I64, ir_binary_int(b, OP_MAX, x, 0));
    return ir_cast(b, OP_CONVERT, TYPE_I32,
                   ir_binary_int(b, OP_DIV, ir_binary_int(b, OP_ADD, wide, unit - 1), unit));
}

Inst *ir_check_fails(Builder *b, Op op, Inst *const *args) {
    return op == OP_CHECK_INDEX ? ir_unary(b, OP_NOT, ir_binary(b, OP_BELOW, args[0], args[1]))
                                : ir_binary_int(b, OP_EQ, args[0], 0);
}

Inst *ir_checked_or_harmless(Builder *b, Op op, Inst *fails, Inst *value) {
    return ir_select(b, fails, ir_const(b, value->type, op == OP_CHECK_DIVISOR), value);
}

Inst *ir_select(Builder *b, Inst *condition, Inst *if_true, Inst *if_false) {
    return ir_op(b, OP_SELECT, (Inst *[]){condition, if_true, if_false}, 3);
}

Inst *ir_cast(Builder *b, Op op, Type type, Inst *x) {
    return ir_emit(b,
                   &(Inst){.op = op, .type = type, .lanes = x->lanes, .args = &x, .arg_count = 1});
}

Inst *ir_thread(Builder *b, Op op, int axis) {
    return ir_emit(b, &(Inst){.op = op, .type = TYPE_I32, .imm = (Bits)axis});
}

Inst *ir_pack(Builder *b, Inst *const *scalars, int lanes) {
    return ir_emit(b, &(Inst){.op = OP_PACK,
                              .type = scalars[0]->type,
                              .lanes = lanes,
                              .args = (Inst **)scalars,
                              .arg_count = lanes});
}

Inst *ir_extract(Builder *b, Inst *vector, int lane) {
    return ir_emit(b, &(Inst){.op = OP_EXTRACT,
                              .type = vector->type,
                              .imm = (Bits)lane,
                              .args = &vector,
                              .arg_count = 1});
}

Inst *ir_access(Builder *b, Op op, Array *array, Inst *const *args, int arg_count) {
    bool has_value = op_info[op].signature[arg_count + 1] == 'E';
    return ir_emit(b, &(Inst){.op = op,
                              .type = has_value ? type_widened(array->element) : TYPE_VOID,
                              .array = array,
                              .args = (Inst **)args,
                              .arg_count = arg_count});
}

Inst *ir_load(Builder *b, Array *array, Inst *index) {
    return ir_access(b, OP_LOAD, array, &index, 1);
}

void ir_store(Builder *b, Array *array, Inst *index, Inst *value) {
    ir_access(b, OP_STORE, array, (Inst *[]){index, value}, 2);
}

void ir_barrier(Builder *b, bool orders_global_memory) {
    ir_emit(b, &(Inst){.op = OP_BARRIER, .imm = orders_global_memory});
}

void ir_return(Builder *b) {
    ir_emit(b, &(Inst){.op = OP_RETURN});
}

static Inst *add_value(Function *function, Op op, Inst *owner, InstList *list, const Inst *like) {
    Inst *value = ir_new_inst(function, op, like->type, NULL, 0);
    value->lanes = MAX(like->lanes, 1);
    value->imm = (Bits)list->count;
    value->target = owner;
    value->position = owner->position;
    PUSH(function->arena, *list, value);
    return value;
}

Inst *ir_add_result(Function *function, Inst *construct, const Inst *like) {
    return add_value(function, OP_RESULT, construct, &construct->construct->results, like);
}

Inst *ir_add_param(Function *function, Inst *loop, const Inst *like) {
    return add_value(function, OP_ARG, loop, &loop->construct->params, like);
}

Inst *ir_result(const Inst *construct, int index) {
    return ir_resolve(construct->construct->results.items[index]);
}

static void enter(Builder *b, Block *block) {
    b->block = block;
    block->is_open = true;
}

Inst *ir_begin(Builder *b, Op op, Inst *const *args, int arg_count) {
    bool is_dead = ir_is_unreachable(b);
    Inst *inst = ir_emit(b, &(Inst){.op = op,
                                    .args = (Inst **)args,
                                    .arg_count = arg_count,
                                    .construct = NEW(b->arena, Construct)});
    b->dead_depth += is_dead;
    inst->block = b->block;
    for (int r = 0; r < ir_region_count(inst); r++) {
        inst->construct->regions[r] = NEW(b->arena, Block);
        ir_region(inst, r)->owner = inst;
    }
    if (op == OP_FOR)
        ir_add_param(b->function, inst, args[FOR_FROM]);
    for (int i = op == OP_FOR ? FOR_INITS : 0; ir_is_loop(inst) && i < arg_count; i++) {
        ir_add_param(b->function, inst, args[i]);
        if (op == OP_FOR)
            ir_add_result(b->function, inst, args[i]);
    }
    b->memory_version += op != OP_IF && op != OP_BLOCK;
    enter(b, ir_region(inst, 0));
    return inst;
}

Inst *ir_begin_block(Builder *b) {
    return ir_begin(b, OP_BLOCK, NULL, 0);
}

Inst *ir_begin_if(Builder *b, Inst *condition) {
    return ir_begin(b, OP_IF, &condition, 1);
}

Inst *ir_begin_for(Builder *b, Inst *from, Inst *to, Inst *step, Inst *const *inits, int count) {
    Inst **args = NEW_ARRAY(b->arena, Inst *, FOR_INITS + count);
    args[FOR_FROM] = from;
    args[FOR_TO] = to;
    args[FOR_STEP] = step;
    for (int i = 0; i < count; i++)
        args[FOR_INITS + i] = inits[i];
    return ir_begin(b, OP_FOR, args, FOR_INITS + count);
}

Inst *ir_jump(Builder *b, Inst *target, Inst *const *args, int arg_count) {
    Inst *jump = ir_emit(b, &(Inst){.op = OP_JUMP, .args = (Inst **)args, .arg_count = arg_count});
    if (jump->block)
        ir_retarget(b->arena, jump, target);
    return jump;
}

static void leave(Builder *b, Inst *construct) {
    if (construct->op == OP_KERNEL)
        ir_return(b);
    else if (!ir_is_unreachable(b))
        ir_jump(b, construct, NULL, 0);
    b->block->is_open = false;
    b->block = construct->block;
}

void ir_begin_else(Builder *b, Inst *branch) {
    leave(b, branch);
    enter(b, ir_region(branch, 1));
}

bool ir_dissolve_block(Inst *block) {
    const Construct *construct = block->construct;
    Block *body = ir_region(block, 0);
    if (construct->jumps.count > 1 ||
        (construct->jumps.count == 1 && construct->jumps.items[0] != body->last))
        return false;
    if (construct->jumps.count == 1) {
        for (int i = 0; i < construct->results.count; i++) {
            construct->results.items[i]->replacement = body->last->args[i];
            ir_name(body->last->args[i], construct->results.items[i]->name);
        }
        ir_remove(body->last);
    }
    ir_move(body->first, NULL, block->block, block);
    ir_remove(block);
    return true;
}

static bool is_cheap_arm(const Block *arm) {
    int cost = 0;
    for (const Inst *inst = arm->first; inst != arm->last; inst = inst->next) {
        bool is_slow = op_is(inst->op, OP_APPROXIMATE) || inst->op == OP_DIV ||
                       inst->op == OP_REM || inst->op == OP_SQRT || inst->op == OP_REMAINDER;
        /* Every buffer has an element 0, and a choice between two updates of it is one update. */
        bool reads_total =
            inst->op == OP_LOAD && inst->array->is_reduce && ir_is_const(inst->args[0], 0);
        if (!(ir_can_speculate(inst) || reads_total) || is_slow || ++cost > MAX_SPECULATED)
            return false;
    }
    return arm->last->op == OP_JUMP && arm->last->target == arm->owner;
}

static bool convert_to_selects(Builder *b, Inst *branch) {
    Block *yes = ir_region(branch, 0), *no = ir_region(branch, 1);
    if (!is_cheap_arm(yes) || !is_cheap_arm(no))
        return false;
    ir_remove(branch);
    ir_move(yes->first, yes->last, b->block, NULL);
    ir_move(no->first, no->last, b->block, NULL);
    b->position = branch->position;
    for (int i = 0; i < branch->construct->results.count; i++) {
        Inst *result = branch->construct->results.items[i];
        result->replacement = ir_select(b, branch->args[0], yes->last->args[i], no->last->args[i]);
        ir_name(result->replacement, result->name);
    }
    return true;
}

static void forward_constant_results(Inst *construct) {
    const InstList *jumps = &construct->construct->jumps, *results = &construct->construct->results;
    for (int i = 0; jumps->count > 0 && i < results->count; i++) {
        Inst *value = ir_resolve(jumps->items[0]->args[i]);
        bool is_same = !ir_is_inside(value, construct);
        for (int j = 1; is_same && j < jumps->count; j++)
            is_same = ir_resolve(jumps->items[j]->args[i]) == value;
        if (is_same)
            results->items[i]->replacement = value;
    }
}

void ir_end(Builder *b, Inst *construct) {
    if (construct->op == OP_IF && b->block == ir_region(construct, 0))
        ir_begin_else(b, construct);
    leave(b, construct);
    if (b->dead_depth > 0) {
        b->dead_depth--;
        return;
    }
    /* The front end adds the arguments of its jumps later. */
    if (b->is_discovering || (construct->op != OP_BLOCK && construct->op != OP_IF))
        return;
    if (!(construct->op == OP_BLOCK ? ir_dissolve_block(construct)
                                    : convert_to_selects(b, construct)))
        forward_constant_results(construct);
}

void ir_name(Inst *value, const char *name) {
    if (!value->name && value->op != OP_CONST)
        value->name = name;
}
