/* Accesses and checks across lanes, each in the cheapest form that its index allows. */
#include "compiler/schedule/cpu/vector.h"

#include <stdlib.h>

Inst *access_vector(Vectoriser *v, Array *array, Inst *index, Inst *value, Inst *mask) {
    return ir_emit(v->b, &(Inst){.op = value ? OP_STORE : OP_LOAD,
                                 .type = value ? TYPE_VOID : type_widened(array->element),
                                 .lanes = v->width,
                                 .array = array,
                                 .args = (Inst *[]){index, value ? value : mask, mask},
                                 .arg_count = 1 + (value != NULL) + (mask != NULL)});
}

/* The elements that lanes `stride` apart lie among, as whole vectors. The last one overlaps its
 * neighbour, so that none reaches past the outermost lane. */
static int piece_start(const Vectoriser *v, int stride, int piece) {
    int span = abs(stride) * (v->width - 1) + 1;
    return MIN(stride, 0) * (v->width - 1) + MIN(piece * v->width, span - v->width);
}

static Inst *load_dealt(Vectoriser *v, Array *array, Inst *first, int stride) {
    Inst *dealt = NULL;
    int sources[MAX_WIDTH] = {0};
    for (int piece = 0; piece < abs(stride); piece++) {
        int start = piece_start(v, stride, piece);
        Inst *loaded =
            access_vector(v, array, ir_binary_int(v->b, OP_ADD, first, start), NULL, NULL);
        for (int lane = 0; lane < v->width; lane++) {
            int at = lane * stride - start;
            sources[lane] = at >= 0 && at < v->width ? v->width + at : lane;
        }
        dealt = permute(v, dealt ? dealt : loaded, loaded, sources);
    }
    return dealt;
}

static void store_dealt(Vectoriser *v, Array *array, Inst *first, int stride, Inst *value) {
    for (int piece = 0; piece < abs(stride); piece++) {
        int start = piece_start(v, stride, piece), sources[MAX_WIDTH] = {0};
        Inst *taken[MAX_WIDTH];
        for (int at = 0; at < v->width; at++) {
            sources[at] = (start + at) / stride;
            taken[at] = ir_bool(v->b, (start + at) % stride == 0);
        }
        access_vector(v, array, ir_binary_int(v->b, OP_ADD, first, start),
                      permute(v, value, value, sources),
                      stride == -1 ? NULL : ir_pack(v->b, taken, v->width));
    }
}

/* Clamped and wrapped indices are consecutive everywhere but at the edges. */
static Inst *access_if_consecutive(Vectoriser *v, Array *array, Lanes index, Inst *value,
                                   Inst *mask) {
    Builder *b = v->b;
    Inst *own = vector_from(v, (Lanes){NULL, index.step, index.rest}),
         *first = ir_extract(b, own, 0);
    Inst *strays = ir_binary(b, OP_NE, own, vector_from(v, (Lanes){first, ir_int(b, 1), NULL}));
    Inst *branch = ir_begin_if(b, ir_unary(b, OP_ANY, strays));
    Inst *loaded = access_vector(v, array, vector_from(v, index), value, mask);
    if (!value)
        ir_add_result(b->function, branch, loaded);
    ir_jump(b, branch, &loaded, !value);
    ir_begin_else(b, branch);
    first = index.base ? ir_binary(b, OP_ADD, index.base, first) : first;
    loaded = access_vector(v, array, first, value, mask);
    ir_jump(b, branch, &loaded, !value);
    ir_end(b, branch);
    return value ? NULL : ir_result(branch, 0);
}

static int64_t constant_stride(Lanes index) {
    return index.step && index.step->op == OP_CONST && !index.rest ? (int64_t)index.step->imm
                                                                   : STRIDE_UNKNOWN;
}

static Inst *access_lanes(Vectoriser *v, const Inst *access, Array *array, Lanes index, Inst *value,
                          Inst *mask) {
    int64_t stride = constant_stride(index);
    Inst *first = index.base ? index.base : ir_int(v->b, 0);
    if (stride == 1)
        return access_vector(v, array, first, value, mask);
    if (llabs(stride) <= MAX_DEALT_STRIDE && !mask && value) {
        store_dealt(v, array, first, (int)stride, value);
        return NULL;
    }
    /* The elements in between may be another work-item's to write. */
    if (llabs(stride) <= MAX_DEALT_STRIDE && !mask &&
        (stride == -1 || !ir_writes_array(v->n->innermost, array)))
        return load_dealt(v, array, first, (int)stride);
    if (stride == STRIDE_UNKNOWN && !is_uniform(index) && stride_along(v->n, access, 0) == 1)
        return access_if_consecutive(v, array, index, value, mask);
    return access_vector(v, array, vector_from(v, index), value, mask);
}

static bool separates_stores(const Inst *inst, const Array *array) {
    return inst->construct || op_is(inst->op, OP_ENDS_BLOCK) ||
           (inst->array && arrays_may_alias(inst->array, array) &&
            (inst->op != OP_STORE || inst->array != array));
}

/* The stores around `store` that between them fill every element, by their place in a round's
 * part of the array. Returns the last of them, or NULL if there are no such. */
static const Inst *find_interleaved(Vectoriser *v, const Inst *store, int stride,
                                    const Inst **members) {
    const Polynomial *own = polynomial_of(&v->n->polynomials, store->args[0]);
    const Inst *around[2 * MAX_DEALT_STRIDE - 1] = {0}, *first = store, *last = NULL;
    while (first->previous && !separates_stores(first->previous, store->array))
        first = first->previous;
    int count = 0, lowest = stride - 1;
    for (const Inst *inst = first; inst && !separates_stores(inst, store->array);
         inst = inst->next) {
        if (inst->array != store->array)
            continue;
        const Polynomial *index = polynomial_of(&v->n->polynomials, inst->args[0]);
        int64_t at = index->constant - own->constant + stride - 1;
        if (!polynomial_same_terms(index, own) || at < 0 || at > 2L * (stride - 1) || around[at] ||
            v->notes[inst->id].blocks)
            return NULL;
        around[at] = last = inst;
        lowest = MIN(lowest, (int)at);
        count++;
    }
    for (int i = 0; i < stride; i++)
        if (!(members[i] = around[lowest + i]))
            return NULL;
    return count == stride ? last : NULL;
}

/* Such stores become whole vectors, where the last of them stands. */
static bool store_interleaved(Vectoriser *v, int part, const Inst *store, int64_t stride) {
    const Inst *members[MAX_DEALT_STRIDE];
    const Inst *last = stride > 1 && stride <= MAX_DEALT_STRIDE
                           ? find_interleaved(v, store, (int)stride, members)
                           : NULL;
    for (int piece = 0; last == store && piece < stride; piece++) {
        Inst *woven = NULL,
             *first = in_lane(v, lanes_of(v, part, members[0]->args[0]), ir_int(v->b, 0));
        for (int i = 0; i < stride; i++) {
            Inst *values = vector_of(v, part, members[i]->args[1]);
            int sources[MAX_WIDTH] = {0};
            for (int lane = 0, at = piece * v->width; lane < v->width; lane++, at++)
                sources[lane] = at % stride == i ? v->width + at / (int)stride : lane;
            woven = permute(v, woven ? woven : values, values, sources);
        }
        access_vector(v, store->array,
                      ir_binary_int(v->b, OP_ADD, first, (int64_t)piece * v->width), woven, NULL);
    }
    return last;
}

static void emit_plain_access(Vectoriser *v, int part, const Inst *access) {
    Builder *b = v->b;
    const Note *note = &v->notes[access->id];
    Array *array = access->array, *for_lanes = v->private_arrays[array->id];
    Lanes index = lanes_of(v, part, access->args[0]), loaded;
    Lanes value = access->op == OP_STORE ? lanes_of(v, part, access->args[1]) : (Lanes){0};
    Inst *mask = v->masks[part];
    if (note->blocks) {
        array = note->blocks[part];
        index = (Lanes){v->notes[ir_parent(access)->id].place, ir_int(b, 1), NULL};
    } else if (for_lanes) {
        array = for_lanes;
        index = combine_ints(v, OP_MUL, index, as_lanes(ir_int(b, (int64_t)v->width * v->parts)));
        index = combine_ints(v, OP_ADD, index,
                             (Lanes){ir_int(b, (int64_t)v->width * part), ir_int(b, 1), NULL});
    } else if (access->op == OP_STORE && !mask &&
               store_interleaved(
                   v, part, access,
                   polynomial_stride(polynomial_of(&v->n->polynomials, access->args[0]),
                                     ir_param(v->n->axes[0].loop, 0), v->n->axes[0].varying))) {
        return;
    }
    if (is_uniform(index) && is_uniform(value) && (!mask || !v->varying[access->id]))
        loaded = as_lanes(rewrite_with(&v->n->r, access, (Inst *[]){index.base, value.base}));
    else
        loaded = (Lanes){.rest = access_lanes(v, access, array, index,
                                              access->op == OP_STORE ? vector_from(v, value) : NULL,
                                              mask)};
    if (access->op == OP_LOAD)
        set_lanes(v, part, access, loaded);
}

static void emit_reduce(Vectoriser *v, int part, const Inst *inst) {
    const Reduction *reduction = reduction_of(v->n, inst);
    Array *partials = v->partials[reduction - v->n->reductions.items];
    Inst *place = ir_int(v->b, (int64_t)part * v->width);
    Inst *old = access_vector(v, partials, place, NULL, NULL);
    Inst *next = ir_binary(v->b, reduction->op, old, vector_of(v, part, inst->args[1]));
    access_vector(v, partials, place,
                  v->masks[part] ? ir_select(v->b, v->masks[part], next, old) : next, NULL);
}

static void emit_new_array(Vectoriser *v, const Array *array) {
    Array **for_lanes = &v->private_arrays[array->id];
    if (!*for_lanes)
        *for_lanes = new_array(v->n->c, array->name, array->element, SPACE_PRIVATE,
                               array->length * v->width * v->parts);
    ir_access(v->b, OP_NEW_ARRAY, *for_lanes, NULL, 0);
}

void emit_memory_op(Vectoriser *v, int part, const Inst *inst) {
    Inst atomic = *inst;
    atomic.array = tally_copy(v->n, inst->array) ? tally_copy(v->n, inst->array) : inst->array;
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        emit_plain_access(v, part, inst);
    else if (inst->op == OP_REDUCE)
        emit_reduce(v, part, inst);
    else if (inst->op != OP_NEW_ARRAY)
        emit_lane_by_lane(v, part, &atomic, v->masks[part]);
    else if (part == 0)
        emit_new_array(v, inst->array);
}

static Inst *failing_lanes(Vectoriser *v, int part, const Inst *check) {
    Builder *b = v->b;
    Inst *value = vector_of(v, part, check->args[0]);
    return both(
        v, v->masks[part],
        check->op == OP_CHECK_INDEX
            ? ir_unary(b, OP_NOT, ir_binary(b, OP_BELOW, value, vector_of(v, part, check->args[1])))
            : ir_binary(b, OP_EQ, value, splat(v, ir_const(b, value->type, 0))));
}

/* The outermost lanes speak for all, where the stride is too small to wrap around between them. */
static Inst *any_lane_fails(Vectoriser *v, int part, const Inst *check) {
    Builder *b = v->b;
    Lanes index = lanes_of(v, part, check->args[0]);
    if (check->op != OP_CHECK_INDEX || v->masks[part] ||
        llabs(constant_stride(index)) > INT16_MAX || !is_uniform(lanes_of(v, part, check->args[1])))
        return ir_unary(b, OP_ANY, failing_lanes(v, part, check));
    Inst *length = lanes_of(v, part, check->args[1]).base;
    Inst *first = ir_binary(b, OP_BELOW, in_lane(v, index, ir_int(b, 0)), length);
    Inst *last = ir_binary(b, OP_BELOW, in_lane(v, index, ir_int(b, v->width - 1)), length);
    return ir_unary(b, OP_NOT, ir_binary(b, OP_AND, first, last));
}

void emit_check(Vectoriser *v, int part, const Inst *check) {
    Builder *b = v->b;
    Inst **args = NEW_ARRAY(b->arena, Inst *, check->arg_count);
    bool is_scalar = !v->masks[part];
    for (int i = 0; i < ir_operand_count(check); i++)
        is_scalar &= is_uniform(lanes_of(v, part, check->args[i]));
    if (is_scalar) {
        for (int i = 0; i < check->arg_count; i++)
            args[i] = in_lane(v, lanes_of(v, part, check->args[i]), ir_int(b, 0));
        set_lanes(v, part, check, as_lanes(rewrite_with(&v->n->r, check, args)));
        return;
    }
    Inst *branch = ir_begin_if(b, any_lane_fails(v, part, check));
    emit_lane_by_lane(v, part, check, v->masks[part]);
    ir_return(b); /* Not reached: some lane's check has failed. */
    ir_end(b, branch);
    set_lanes(v, part, check, lanes_of(v, part, check->args[0]));
}
