/* Parallel nests become kernels. The code between them runs once, in kernels of one thread, and
 * hands its values on through scratch memory. The control flow around nests stays on the host. */
#include "compiler/analysis/evaluate.h"
#include "compiler/schedule/nest.h"

enum { MAX_SUNK_SIZE = 300 };

typedef struct Partitioner {
    Compilation *c;
    Rewriter host;
    const int *uses;
    Array **spills; /* By id. */
} Partitioner;

static bool launches(const Inst *inst) {
    return inst->op == OP_KERNEL || ir_is_parallel_loop(inst);
}

static bool is_on_host(const Partitioner *p, const Inst *value) {
    return value->op == OP_CONST || value->op == OP_PARAM || p->host.map[value->id];
}

static Inst *load_spill(Rewriter *r, Inst *value) {
    const Partitioner *p = r->import_context;
    Builder *b = r->b;
    if (value->op == OP_PARAM)
        return ir_emit(b, value);
    Inst *loaded = ir_load(b, p->spills[value->id], ir_int(b, 0));
    ir_name(loaded, value->name);
    return value->type == TYPE_BOOL ? ir_binary_int(b, OP_NE, loaded, 0) : loaded;
}

static void spill(Partitioner *p, Rewriter *r, Inst *value) {
    Builder *b = r->b;
    Inst *number = mapped(r, value);
    if (value->type == TYPE_BOOL)
        number = ir_select(b, number, ir_int(b, 1), ir_int(b, 0));
    p->spills[value->id] = new_array(p->c, "carried", number->type, SPACE_GLOBAL, 1);
    ir_store(b, p->spills[value->id], ir_int(b, 0), number);
}

static void count_args(int *counts, const Inst *inst) {
    for (int i = 0; i < inst->arg_count; i++)
        counts[inst->args[i]->id]++;
    for (int r = 0; r < ir_region_count(inst); r++)
        FOR_EACH_INST (inner, ir_region(inst, r))
            count_args(counts, inner);
}

/* The values of `code` that something outside it and `also` uses. */
static InstList escaping_values(const Partitioner *p, const InstList *code, const Inst *also) {
    int *inside = NEW_ARRAY(p->c->arena, int, p->host.source->value_count);
    for (int i = 0; i < code->count; i++)
        count_args(inside, code->items[i]);
    if (also)
        count_args(inside, also);
    InstList escaping = {0};
    for (int i = 0; i < code->count; i++) {
        Inst *inst = code->items[i];
        const InstList own = {.items = &inst, .count = 1};
        const InstList *values = inst->construct ? &inst->construct->results : &own;
        for (int v = 0; v < values->count; v++)
            if (inside[values->items[v]->id] < p->uses[values->items[v]->id])
                PUSH(p->c->arena, escaping, values->items[v]);
    }
    return escaping;
}

static void run_serially(Partitioner *p, InstList *code) {
    if (code->count == 0)
        return;
    Rewriter r = rewriter_fork(&p->host);
    r.b->position = code->items[0]->position;
    Inst *kernel = begin_kernel(r.b, NULL, NULL, "one thread");
    for (int i = 0; i < code->count; i++)
        rewrite_range(&r, code->items[i], code->items[i]->next);
    InstList escaping = escaping_values(p, code, NULL);
    for (int i = 0; i < escaping.count; i++)
        spill(p, &r, escaping.items[i]);
    ir_end(r.b, kernel);
    code->count = 0;
}

static bool is_used_after(const Inst *nest, const Array *array) {
    for (const Inst *at = nest->next; at; at = ir_next_nested(at, nest->block))
        if (at->array == array)
            return true;
    return false;
}

static bool can_repeat(Inst *inst, Inst *nest, bool always_runs, const bool *is_own_array) {
    if (ir_is_loop(inst))
        return false;
    for (int r = 0; r < ir_region_count(inst); r++)
        FOR_EACH_INST (inner, ir_region(inst, r))
            if (!can_repeat(inner, nest, always_runs, is_own_array))
                return false;
    if (inst->array && ir_writes_array(nest, inst->array))
        return false;
    if (ir_writes(inst))
        return is_own_array[inst->array->id] && !is_used_after(nest, inst->array);
    return !op_is(inst->op, OP_EFFECT) || (ir_can_fault(inst) && always_runs);
}

/* A little code that only reads is cheaper to repeat in every round than to launch. */
static bool sink_into_nest(const Partitioner *p, InstList *code, Inst *nest) {
    Inst *innermost = nest;
    bool always_runs = true, *is_own_array = NEW_ARRAY(p->c->arena, bool, p->c->arrays.count);
    int size = 0;
    for (Inst *loop = nest; ir_is_parallel_loop(loop); loop = ir_region(loop, 0)->first) {
        if (!is_on_host(p, loop->args[FOR_TO]))
            return false;
        always_runs &= known_trip_count(loop) > 0;
        innermost = loop;
    }
    for (int i = 0; i < code->count; i++) {
        Inst *inst = code->items[i];
        size += ir_size(inst);
        if (inst->op == OP_NEW_ARRAY)
            is_own_array[inst->array->id] = inst->array->length <= MAX_SUNK_SIZE;
        if (size > MAX_SUNK_SIZE || !can_repeat(inst, nest, always_runs, is_own_array))
            return false;
    }
    if (escaping_values(p, code, nest).count > 0)
        return false;
    Block *body = ir_region(innermost, 0);
    while (code->count > 0) {
        Inst *inst = code->items[--code->count];
        ir_move(inst, inst->next, body, body->first);
    }
    return true;
}

/* Whether the host can work it out with no help from the device. */
static bool is_hosts(const Partitioner *p, const Inst *inst, const Inst *root) {
    if (!op_is(inst->op, OP_PURE) && inst->op != OP_IF && inst->op != OP_BLOCK &&
        inst->op != OP_JUMP)
        return false;
    for (int i = 0; i < inst->arg_count; i++)
        if (!is_on_host(p, inst->args[i]) && !ir_is_inside(inst->args[i], root))
            return false;
    for (int r = 0; r < ir_region_count(inst); r++)
        FOR_EACH_INST (inner, ir_region(inst, r))
            if (!is_hosts(p, inner, root))
                return false;
    return true;
}

/* Setting a reduction's start value needs no launch of its own, if the host has that value. */
static InstList take_starts(const Partitioner *p, InstList *code, const Inst *nest) {
    InstList starts = {0};
    while (code->count > 0) {
        Inst *last = code->items[code->count - 1];
        if (last->op != OP_STORE || !is_on_host(p, last->args[1]) || !starts_reduction(last, nest))
            break;
        PUSH(p->c->arena, starts, last);
        code->count--;
    }
    return starts;
}

static void partition_block(Partitioner *p, const Block *block);

static void run_on_host(Partitioner *p, Inst *inst) {
    if (!inst->construct || inst->op == OP_KERNEL) {
        rewrite_copy(&p->host, inst);
        return;
    }
    Inst *copy = rewrite_begin(&p->host, inst);
    for (int r = 0; r < ir_region_count(inst); r++) {
        if (r > 0)
            ir_begin_else(p->host.b, copy);
        partition_block(p, ir_region(inst, r));
    }
    ir_end(p->host.b, copy);
}

static void partition_block(Partitioner *p, const Block *block) {
    InstList pending = {0};
    FOR_EACH_INST (inst, block) {
        bool steers = inst->op == OP_JUMP || inst->op == OP_RETURN ||
                      (inst->construct && (ir_find(inst, launches) || ir_find_exit(inst)));
        if (ir_is_parallel_loop(inst)) {
            InstList starts = take_starts(p, &pending, inst);
            if (!sink_into_nest(p, &pending, inst))
                run_serially(p, &pending);
            schedule_nest(p->c, &p->host, inst, starts);
        } else if (steers) {
            run_serially(p, &pending);
            run_on_host(p, inst);
        } else if (is_hosts(p, inst, inst)) {
            rewrite_copy(&p->host, inst);
        } else if (suits_one_team(p->c, &p->host, inst)) {
            run_serially(p, &pending);
            schedule_one_team(p->c, &p->host, inst);
        } else {
            PUSH(p->c->arena, pending, inst);
        }
    }
    /* What is left always faults, or never ends. */
    run_serially(p, &pending);
    ir_return(p->host.b);
}

Function *pass_partition(Compilation *c, Function *function) {
    Partitioner p = {c, rewriter_for(function, NULL, NULL), ir_count_uses(function),
                     NEW_ARRAY(c->arena, Array *, function->value_count)};
    p.host.import = load_spill;
    p.host.import_context = &p;
    partition_block(&p, function->body);
    return pass_simplify(c, p.host.b->function);
}
