/* KernelContext's `simdgroupMatrix` methods, with each lane making two of a tile's 64 elements. A
 * lane loads the row and the two columns that those need, so lanes exchange nothing. Where that is
 * not sure to work, the methods' own bytecode has every thread make the whole tile. */
#include "compiler/analysis/varying.h"
#include "compiler/frontend/warp.h"

#define TILE_CLASS API_PACKAGE "types/matrix/Matrix8x8Float"

enum { SIDE = 8, OWN_COUNT = 2 };
/* A tile's fields. Only one that was loaded has those from ROW on. */
enum {
    WITNESS,
    OWN,
    ROW = OWN + OWN_COUNT,
    COLUMNS = ROW + SIDE,
    FIELD_COUNT = COLUMNS + OWN_COUNT * SIDE
};

/* An unused int that differs between lanes if `x` or `y` does, or if only some lanes come here. */
static Inst *witness(Frontend *f, Inst *x, Inst *y) {
    Inst *inst = ir_new_inst(f->b->function, OP_MAX, TYPE_I32, (Inst *[]){x, y}, 2);
    ir_insert(f->b->block, NULL, inst);
    return inst;
}

static bool push_tile(Frontend *f, Inst *const *numbers, int count) {
    Shape *shape = &f->tile_shapes[count == FIELD_COUNT];
    if (!shape->cls)
        *shape =
            (Shape){.kind = SHAPE_FRAGMENT, .cls = find_class(f, TILE_CLASS), .field_count = count};
    push_fragment(f, shape, numbers);
    return true;
}

static bool read_tile(Frontend *f, Value tile, Inst **numbers, int count) {
    for (int i = 0; i < tile.ref_count; i++) {
        const Virtual *object = virtual_of(f, tile.refs[i]);
        if (tile.refs[i].kind != REF_NULL && !(is_fragment(f, tile.refs[i]) && object->shape->cls &&
                                               object->shape->field_count >= count))
            return false;
    }
    return choose_numbers(f, tile, numbers, count);
}

typedef struct Window {
    Elements elements;
    Inst *base, *stride;
    Inst *row, *column; /* The lane's own first element. */
} Window;

/* From an array, a base and a stride. */
static bool read_window(Frontend *f, const Value *args, Window *window) {
    Inst *lane = subgroup_lane(f);
    *window = (Window){
        .base = args[1].number,
        .stride = args[2].number,
        .row = ir_binary_int(f->b, OP_SHR, lane, 2),
        .column = ir_binary_int(f->b, OP_MUL, ir_binary_int(f->b, OP_AND, lane, 3), OWN_COUNT)};
    return args[0].ref_count == 1 && elements_of(f, args[0].refs[0], &window->elements) &&
           window->elements.array->element == TYPE_F32 &&
           window->elements.array->space != SPACE_PRIVATE;
}

static Inst *index_in(Frontend *f, const Window *window, Inst *row, Inst *column, int offset) {
    Builder *b = f->b;
    Inst *start = ir_binary(b, OP_ADD, window->base, ir_binary(b, OP_MUL, row, window->stride));
    return element_index(f, &window->elements,
                         ir_binary_int(b, OP_ADD, ir_binary(b, OP_ADD, start, column), offset));
}

static bool zero(Frontend *f, const Value *args) {
    (void)args;
    Inst *nothing = ir_const(f->b, TYPE_F32, 0);
    return push_tile(f, (Inst *[ROW]){ir_int(f->b, 0), nothing, nothing}, ROW);
}

/* What no product uses is dropped later. */
static bool load(Frontend *f, const Value *args) {
    Window w;
    if (!read_window(f, args, &w))
        return false;
    Inst *numbers[FIELD_COUNT] = {witness(f, w.base, w.stride)};
    for (int i = OWN; i < FIELD_COUNT; i++) {
        Inst *index = i < ROW       ? index_in(f, &w, w.row, w.column, i - OWN)
                      : i < COLUMNS ? index_in(f, &w, w.row, ir_int(f->b, 0), i - ROW)
                                    : index_in(f, &w, ir_int(f->b, (i - COLUMNS) / OWN_COUNT),
                                               w.column, (i - COLUMNS) % OWN_COUNT);
        numbers[i] = ir_load(f->b, w.elements.array, index);
    }
    return push_tile(f, numbers, FIELD_COUNT);
}

static bool multiply(Frontend *f, const Value *args) {
    Inst *a[FIELD_COUNT], *b[FIELD_COUNT], *sums[ROW];
    if (!read_tile(f, args[0], a, FIELD_COUNT) || !read_tile(f, args[1], b, FIELD_COUNT) ||
        !read_tile(f, args[2], sums, ROW))
        return false;
    sums[WITNESS] = witness(f, sums[WITNESS], witness(f, a[WITNESS], b[WITNESS]));
    for (int i = 0; i < OWN_COUNT * SIDE; i++) {
        Inst **sum = &sums[OWN + i % OWN_COUNT];
        *sum = ir_binary(f->b, OP_ADD, *sum,
                         ir_binary(f->b, OP_MUL, a[ROW + i / OWN_COUNT], b[COLUMNS + i]));
    }
    return push_tile(f, sums, ROW);
}

static bool store(Frontend *f, const Value *args) {
    Inst *numbers[ROW];
    Window w;
    if (!read_tile(f, args[0], numbers, ROW) || !read_window(f, args + 1, &w))
        return false;
    PUSH(f->arena, f->tile_witnesses, witness(f, numbers[WITNESS], witness(f, w.base, w.stride)));
    for (int i = 0; i < OWN_COUNT; i++)
        ir_store(f->b, w.elements.array, index_in(f, &w, w.row, w.column, i), numbers[OWN + i]);
    return true;
}

static bool has_whole_subgroups(const Frontend *f) {
    const Grid *grid = &f->c->grid;
    if (grid->dimensions == 0)
        return f->world->knows_only_types;
    return grid->local[0] % SUBGROUP_SIZE == 0 && grid->global[0] % SUBGROUP_SIZE == 0 &&
           grid->offset[0] % SUBGROUP_SIZE == 0;
}

typedef struct Operation {
    const char *name, *descriptor;
    bool (*run)(Frontend *f, const Value *args);
} Operation;

#define TILE "L" TILE_CLASS ";"
#define FLOAT_ARRAY "L" API_PACKAGE "types/arrays/FloatArray;"
static const Operation operations[] = {
    {"simdgroupMatrixZero", "()" TILE, zero},
    {"simdgroupMatrixLoad", "([FII)" TILE, load},
    {"simdgroupMatrixLoad", "(" FLOAT_ARRAY "II)" TILE, load},
    {"simdgroupMatrixMultiplyAccumulate", "(" TILE TILE TILE ")" TILE, multiply},
    {"simdgroupMatrixStore", "(" TILE FLOAT_ARRAY "II)V", store},
};

bool invoke_shared_tile(Frontend *f, const Call *call) {
    for (const Operation *row = operations; row < operations + COUNT_OF(operations); row++) {
        if (!equals(row->name, call->name) || !equals(row->descriptor, call->descriptor) ||
            f->lessons->keeps_whole_tiles || !has_whole_subgroups(f))
            continue;
        int count;
        const Value *args = pop_arguments(f, call->descriptor, 0, &count);
        drop(f, 1);
        f->shares_tiles = true;
        if (!row->run(f, args))
            give_up(f, E_UNSUPPORTED, "the lanes cannot share this tile");
        return true;
    }
    return false;
}

bool lanes_agree_on_tiles(const Frontend *f) {
    const Function *function = f->b->function;
    const bool *varying = varying_in_subgroup(function);
    bool *is_witness = NEW_ARRAY(f->arena, bool, function->value_count);
    for (int i = 0; i < f->tile_witnesses.count; i++)
        is_witness[f->tile_witnesses.items[i]->id] = true;
    FOR_EACH_NESTED (inst, function->body)
        if (is_witness[inst->id] && (varying[inst->id] || is_divergent(varying, inst)))
            return false;
    return true;
}
