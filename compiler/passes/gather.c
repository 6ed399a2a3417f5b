/* PoCL 3.1 copies the code behind a conditional barrier once for each edge that leaves it, and then
 * sends the whole group the way that its first thread went. So where threads may part after a
 * block's last barrier, they meet at one more, and leave the block by one edge. */
#include "compiler/analysis/varying.h"
#include "compiler/passes/passes.h"
#include "compiler/rules/codes.h"

typedef struct Gathering {
    Compilation *c;
    const bool *varying;
    const Inst *kernel;
    Inst *tail;    /* The first instruction of the tail that is being copied. */
    Inst *meeting; /* The BLOCK around the copy. */
} Gathering;

static bool leaves(const Inst *inst, const Block *block) {
    return inst->op == OP_RETURN ||
           (inst->op == OP_JUMP &&
            (inst->target == block->owner || !ir_is_inside(inst->target, block->owner)));
}

/* The construct that control goes to in the end, or NULL for a return. */
static const Inst *destination(const Inst *exit) {
    while (exit->op == OP_JUMP && exit->arg_count == 0 && !ir_is_loop(exit->target) &&
           op_is(exit->target->next->op, OP_ENDS_BLOCK) && exit->target->next->arg_count == 0)
        exit = exit->target->next;
    return exit->op == OP_JUMP ? exit->target : NULL;
}

/* A jump or return that can stand for every way out of the tail, or NULL. */
static Inst *common_exit(Inst *tail) {
    Inst *common = NULL;
    for (Inst *inst = tail; inst; inst = ir_next_nested(inst, tail->block)) {
        if (!leaves(inst, tail->block))
            continue;
        bool is_only_one = !common && inst == tail->block->last;
        if (!is_only_one &&
            (inst->arg_count > 0 || (common && destination(common) != destination(inst))))
            return NULL;
        common = inst;
    }
    return common;
}

static bool all_threads_reach(const Gathering *g, const Inst *inst) {
    const Block *body = ir_region(g->kernel, 0);
    for (const Inst *earlier = body->first; earlier != inst;
         earlier = ir_next_nested(earlier, body))
        if (earlier->op == OP_RETURN && is_divergent(g->varying, earlier))
            return false;
    return !is_divergent(g->varying, inst);
}

static bool starts_tail(const Gathering *g, Inst *inst) {
    if (!g->kernel || !inst->previous || !ir_find(inst->previous, ir_is_collective))
        return false;
    bool branches = false;
    for (Inst *later = inst; later; later = later->next) {
        if (ir_find(later, ir_is_collective))
            return false;
        branches |= later->construct != NULL;
    }
    return branches && (ir_is_collective(inst->previous) || all_threads_reach(g, inst));
}

/* Threads that go on to different places cannot be gathered. */
static void refuse_parting(const Gathering *g, Inst *tail) {
    const Inst *first = NULL, *divergent = NULL;
    bool part = false;
    for (const Inst *inst = tail; inst; inst = ir_next_nested(inst, tail->block)) {
        if (!leaves(inst, tail->block))
            continue;
        first = first ? first : inst;
        part |= destination(inst) != destination(first);
        if (!divergent && is_divergent(g->varying, inst))
            divergent = inst;
    }
    if (!part || !divergent)
        return;
    Diag *diag = complain(g->c, E_DEVICE_LIMIT, ir_parent(divergent)->position,
                          "only some threads of a group may leave here, after a barrier, which a "
                          "CPU's driver cannot be trusted to run");
    if (diag)
        diag->help = "let every thread reach the end of the block that holds the barrier";
}

static bool gather(Rewriter *r, Inst *inst) {
    Gathering *g = r->context;
    if (inst->op == OP_KERNEL) {
        g->kernel = inst;
        rewrite_copy(r, inst);
        g->kernel = NULL;
        return true;
    }
    if (g->tail) {
        bool is_exit = leaves(inst, g->tail->block);
        if (is_exit)
            ir_jump(r->b, g->meeting, NULL, 0);
        return is_exit;
    }
    if (!starts_tail(g, inst))
        return false;
    Inst *exit = common_exit(inst);
    if (!exit && !g->c->target->runs_ir)
        refuse_parting(g, inst);
    /* PoCL ends each round of a loop with a barrier by itself. */
    if (!exit || ir_is_loop(ir_parent(inst)))
        return false;
    /* The ways through a branch with barriers meet first, so that the tail is not copied. */
    if (!ir_is_collective(inst->previous))
        ir_barrier(r->b, false);
    /* With arguments it is the only exit, and they must stay visible. */
    g->meeting = exit->arg_count == 0 ? ir_begin_block(r->b) : NULL;
    g->tail = inst;
    rewrite_range(r, inst, g->meeting ? NULL : exit);
    g->tail = NULL;
    if (g->meeting)
        ir_end(r->b, g->meeting);
    ir_barrier(r->b, false);
    rewrite_copy(r, exit);
    return true;
}

Function *pass_gather(Compilation *c, Function *function) {
    if (!c->target->is_cpu || !ir_find_in(function->body, ir_is_collective))
        return function;
    return rewrite_function(function, gather,
                            &(Gathering){.c = c, .varying = varying_in_group(function)});
}
