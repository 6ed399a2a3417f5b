/* On a CPU, one work-item plays a whole group. Each stretch of code between barriers becomes a
 * parallel nest over the group's threads, which is then covered with tiles like any other. */
#include "compiler/analysis/varying.h"
#include "compiler/schedule/nest.h"

enum { MAX_GROUP_BYTES = 160 << 10, MAX_RECOMPUTED = 24 };

typedef struct Group Group;

/* One nest, or with `thread` 0 and no loops the code that the group runs as one. */
typedef struct Stretch {
    Group *group;
    Rewriter r;
    Inst *ids[3], *thread;
    Inst *loops[3];
    Block *body;
} Stretch;

struct Group {
    Compilation *c;
    const Inst *kernel;
    int size;
    const bool *varying;
    bool *live;      /* By id; false for what the group's constructs carry for each thread. */
    int *costs;      /* By id: of computing the value afresh from the ids; 0 if it cannot be. */
    Stretch **homes; /* By id. */
    Array **kept;    /* By id: a value of each thread. */
    Array **copies;  /* By array: a private array of each thread. */
    int64_t bytes;
};

static bool is_barrier_or_return(const Inst *inst) {
    return inst->op == OP_BARRIER || inst->op == OP_RETURN;
}

/* Whether the group does it as one. */
static bool is_the_groups(Inst *inst) {
    return inst->op == OP_JUMP || ir_find(inst, is_barrier_or_return) ||
           (inst->construct && ir_find_exit(inst));
}

static Array *new_group_array(Group *g, const char *name, Type type, int64_t each) {
    g->bytes += each * g->size * type_size(type);
    return new_array(g->c, name ? name : "kept", type, SPACE_LOCAL, each * g->size);
}

static Array *array_keeping(Group *g, const Inst *value) {
    if (value->op == OP_RESULT && value->target->op == OP_FOR && !g->live[value->id])
        value = ir_jump_destination(value->target, (int)value->imm);
    if (!g->kept[value->id])
        g->kept[value->id] =
            new_group_array(g, value->name, value->type == TYPE_BOOL ? TYPE_I32 : value->type, 1);
    return g->kept[value->id];
}

/* Adds to the end of a stretch, which may have been closed. */
static void keep(Stretch *s, const Inst *as, Inst *value) {
    Builder *b = s->r.b;
    Inst *store = ir_new_inst(b->function, OP_STORE, TYPE_VOID, (Inst *[]){s->thread, value}, 2);
    Inst *end = s->body->last && !ir_falls_through(s->body->last) ? s->body->last : NULL;
    if (value->type == TYPE_BOOL) {
        store->args[1] = ir_new_inst(b->function, OP_SELECT, TYPE_I32,
                                     (Inst *[]){value, ir_int(b, 1), ir_int(b, 0)}, 3);
        ir_insert(s->body, end, store->args[1]);
    }
    store->array = array_keeping(s->group, as);
    store->array->version++;
    ir_insert(s->body, end, store);
}

static Inst *import(Rewriter *r, Inst *value) {
    const Stretch *s = r->import_context;
    Group *g = s->group;
    if (value->op == OP_PARAM)
        return ir_emit(r->b, value);
    if (value->op == OP_LOCAL_ID)
        return s->ids[value->imm];
    if (g->costs[value->id] > 0)
        return rewrite_with(r, value, mapped_all(r, value->args, value->arg_count));
    Stretch *home = g->homes[value->id];
    if (home && !g->kept[value->id] && home->r.map[value->id])
        keep(home, value, mapped(&home->r, value));
    Inst *loaded =
        ir_load(r->b, array_keeping(g, value), g->varying[value->id] ? s->thread : ir_int(r->b, 0));
    return value->type == TYPE_BOOL ? ir_binary_int(r->b, OP_NE, loaded, 0) : loaded;
}

static bool visit_thread(Rewriter *r, Inst *inst) {
    const Stretch *s = r->import_context;
    Group *g = s->group;
    const Array *array = inst->array;
    if (inst->op == OP_LOCAL_ID)
        return true;
    if (!array || array->space != SPACE_PRIVATE)
        return false;
    if (!g->copies[array->id])
        g->copies[array->id] = new_group_array(g, array->name, array->element, array->length);
    Inst pattern = *inst, **args = mapped_all(r, inst->args, inst->arg_count);
    pattern.array = g->copies[array->id];
    args[0] = ir_scale_add(r->b, args[0], g->size, s->thread);
    map_value(r, inst, rewrite_with(r, &pattern, args));
    return true;
}

static Stretch *begin_stretch(const Stretch *whole) {
    Builder *b = whole->r.b;
    Stretch *s = COPY_ARRAY(b->arena, whole, 1);
    const int *extents = s->group->kernel->construct->group_size;
    s->r = rewriter_fork(&whole->r);
    s->r.visit = visit_thread;
    s->r.import_context = s;
    for (int axis = 2; axis >= 0; axis--) {
        if (extents[axis] == 1)
            continue;
        s->loops[axis] = begin_counting(b, ir_int(b, 0), ir_int(b, extents[axis]), 1);
        s->loops[axis]->is_parallel = true;
        s->ids[axis] = ir_param(s->loops[axis], 0);
    }
    for (int axis = 2; axis >= 0; axis--)
        s->thread = ir_scale_add(b, s->thread, extents[axis], s->ids[axis]);
    s->body = b->block;
    return s;
}

static void run_in_stretch(Stretch *s, Inst *inst) {
    Group *g = s->group;
    rewrite_range(&s->r, inst, inst->next);
    g->homes[inst->id] = s;
    for (int i = 0; inst->construct && i < inst->construct->results.count; i++)
        g->homes[inst->construct->results.items[i]->id] = s;
    int cost = ir_can_speculate(inst) && !op_is(inst->op, OP_APPROXIMATE) ? 1 : MAX_RECOMPUTED + 1;
    for (int i = 0; i < inst->arg_count; i++) {
        const Inst *arg = ir_resolve(inst->args[i]);
        bool is_stored = !g->live[arg->id] || (g->homes[arg->id] && g->costs[arg->id] == 0);
        cost += is_stored ? MAX_RECOMPUTED : g->costs[arg->id];
    }
    g->costs[inst->id] = cost <= MAX_RECOMPUTED ? cost : 0;
}

/* Stores what each thread brings to the jump or the loop that follows the stretch. */
static void end_stretch(Stretch *s, const Inst *next) {
    Builder *b = s->r.b;
    if (next && (next->op == OP_JUMP || ir_is_loop(next)) && !ir_is_unreachable(b)) {
        const Inst *target = next->op == OP_JUMP ? next->target : next;
        int count = ir_jump_arity(target);
        Inst **values = mapped_all(&s->r, next->args + next->arg_count - count, count);
        for (int i = 0; i < count; i++)
            if (!s->group->live[ir_jump_destination(target, i)->id])
                keep(s, ir_jump_destination(target, i), values[i]);
    }
    for (int axis = 0; axis < 3; axis++)
        if (s->loops[axis])
            ir_end(b, s->loops[axis]);
}

static void split_block(Stretch *whole, const Block *block) {
    Builder *b = whole->r.b;
    for (Inst *inst = block->first; inst && !ir_is_unreachable(b); inst = inst->next) {
        b->position = inst->position;
        Stretch *s = begin_stretch(whole);
        for (; inst && !is_the_groups(inst); inst = inst->next)
            run_in_stretch(s, inst);
        end_stretch(s, inst);
        if (!inst)
            break;
        if (inst->construct) {
            Inst *copy = rewrite_begin(&whole->r, inst);
            for (int r = 0; r < ir_region_count(inst); r++) {
                if (r > 0)
                    ir_begin_else(b, copy);
                split_block(whole, ir_region(inst, r));
            }
            ir_end(b, copy);
        } else if (inst->op != OP_BARRIER) {
            rewrite_copy(&whole->r, inst);
        }
    }
    ir_return(b);
}

/* Whether all threads take one path through the group's constructs. Fills in `live`. */
static bool stays_together(Group *g, const Block *block) {
    FOR_EACH_INST (inst, block) {
        if (!inst->construct || !is_the_groups(inst))
            continue;
        const InstList lists[] = {inst->construct->params, inst->construct->results};
        for (size_t l = 0; l < COUNT_OF(lists); l++)
            for (int i = 0; i < lists[l].count; i++)
                g->live[lists[l].items[i]->id] = !g->varying[lists[l].items[i]->id];
        for (int r = 0; r < ir_region_count(inst); r++)
            if (g->varying[inst->id] || !stays_together(g, ir_region(inst, r)))
                return false;
    }
    return true;
}

static bool is_group(const Inst *inst) {
    const int *size = inst->op == OP_KERNEL ? inst->construct->group_size : NULL;
    return size && size[0] * size[1] * size[2] > 1;
}

static bool split_kernel(Rewriter *r, Inst *kernel) {
    if (kernel != ((Group *)r->context)->kernel)
        return false;
    Inst *copy = rewrite_begin(r, kernel), *zero = ir_int(r->b, 0);
    Stretch whole = {r->context, rewriter_fork(r), {zero, zero, zero}, .thread = zero};
    whole.r.import = import;
    whole.r.import_context = &whole;
    whole.r.live = whole.group->live;
    for (int axis = 0; axis < 3; axis++)
        copy->construct->group_size[axis] = 1;
    copy->text = "a work-item for each group, with its threads as lanes";
    split_block(&whole, ir_region(kernel, 0));
    ir_end(r->b, copy);
    return true;
}

/* With no barrier left to reach, a fault ends the work-item. */
static bool harden_faults(Rewriter *r, Inst *inst) {
    Inst fault = *inst;
    fault.op = OP_FAULT;
    if (inst->op == OP_FAULTED)
        map_value(r, inst, ir_bool(r->b, false));
    else if (inst->op == OP_REPORT)
        rewrite_with(r, &fault, mapped_all(r, inst->args, inst->arg_count));
    return inst->op == OP_FAULTED || inst->op == OP_REPORT;
}

/* The code after the last barrier of a kernel or an inlined method, if threads can leave it early.
 */
static Inst *leavable_tail(Inst *owner) {
    Inst *tail = NULL;
    if (owner->op != OP_KERNEL && (owner->op != OP_BLOCK || ir_jump_arity(owner) > 0))
        return NULL;
    const Block *body = ir_region(owner, 0);
    FOR_EACH_INST (inst, body)
        tail = ir_find(inst, ir_is_collective) ? inst->next : tail;
    for (const Inst *inst = tail; inst && inst != body->last; inst = ir_next_nested(inst, body))
        if (owner->op == OP_KERNEL ? inst->op == OP_RETURN
                                   : inst->op == OP_JUMP && inst->target == owner)
            return tail;
    return NULL;
}

/* In a BLOCK of its own, such a tail is one stretch, and a thread only ends its round of that. */
static bool enclose_tail(Rewriter *r, Inst *inst) {
    Inst **return_to = r->context, *tail = leavable_tail(inst);
    if (inst->op == OP_RETURN && *return_to) {
        ir_jump(r->b, *return_to, NULL, 0);
        return true;
    }
    if (!tail)
        return false;
    bool is_kernel = inst->op == OP_KERNEL;
    Inst *copy = rewrite_begin(r, inst);
    rewrite_range(r, ir_region(inst, 0)->first, tail);
    if (!ir_is_unreachable(r->b)) {
        Inst *enclosure = r->map[inst->id] = ir_begin_block(r->b);
        *return_to = is_kernel ? enclosure : NULL;
        rewrite_range(r, tail, NULL);
        *return_to = NULL;
        ir_end(r->b, enclosure);
    }
    ir_end(r->b, copy);
    return true;
}

static bool cover_nest(Rewriter *r, Inst *inst) {
    if (ir_is_parallel_loop(inst))
        schedule_nest(r->context, r, inst, (InstList){0});
    return ir_is_parallel_loop(inst);
}

Function *pass_play_groups(Compilation *c, Function *function) {
    if (!c->target->is_cpu || c->request->options.as_declared ||
        !ir_find_in(function->body, is_group))
        return function;
    Function *plain = pass_tidy(c, rewrite_function(function, harden_faults, NULL));
    plain = rewrite_function(plain, enclose_tail, &(Inst *){NULL});
    size_t count = (size_t)plain->value_count;
    Group g = {.c = c,
               .kernel = ir_find_in(plain->body, is_group),
               .varying = varying_in_group(plain),
               .live = memset(NEW_ARRAY(c->arena, bool, count), true, count),
               .costs = NEW_ARRAY(c->arena, int, count),
               .homes = NEW_ARRAY(c->arena, Stretch *, count),
               .kept = NEW_ARRAY(c->arena, Array *, count),
               .copies = NEW_ARRAY(c->arena, Array *, c->arrays.count)};
    if (!g.kernel || g.varying[g.kernel->id] || !stays_together(&g, ir_region(g.kernel, 0)))
        return function;
    const int *extents = g.kernel->construct->group_size;
    g.size = extents[0] * extents[1] * extents[2];
    for (int id = 0; id < c->arrays.count; id++)
        if (c->arrays.items[id]->space == SPACE_LOCAL)
            g.bytes += c->arrays.items[id]->length * type_size(c->arrays.items[id]->element);
    Function *split = pass_simplify(c, rewrite_function(plain, split_kernel, &g));
    if (g.bytes > MAX_GROUP_BYTES)
        return function;
    Function *covered = pass_simplify(c, rewrite_function(split, cover_nest, c));
    /* Only now: to the tiles, a private array is one that each lane has a copy of. */
    for (int id = 0; id < c->arrays.count; id++)
        if (c->arrays.items[id]->space == SPACE_LOCAL)
            c->arrays.items[id]->space = SPACE_PRIVATE;
    return pass_lower_memory(c, covered);
}
