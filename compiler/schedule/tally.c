/* Atomics into a small array queue up behind each other in global memory. When nobody looks at
 * their results, each group adds into a local copy and passes on its totals. */
#include "compiler/schedule/nest.h"

enum { TALLY_BYTES = 16 << 10, SMALLEST_COPY = 256, ROUNDS_AN_ELEMENT = 1024 };
/* On a CPU a group is one work-item, whose copy is private and needs no atomics. */
enum { CPU_TALLY_BYTES = 64 << 10, CPU_ROUNDS_AN_ELEMENT = 64 };

Array *tally_copy(const Nest *n, const Array *array) {
    for (int i = 0; i < n->tallies.count; i++)
        if (n->tallies.items[i].array == array)
            return n->tallies.items[i].copy;
    return NULL;
}

void find_tallies(Nest *n) {
    bool is_cpu = n->c->target->is_cpu;
    int64_t room =
        is_cpu ? CPU_TALLY_BYTES : MIN(TALLY_BYTES, n->c->target->local_memory_bytes / 2);
    const int *uses = NULL;
    FOR_EACH_NESTED (inst, n->body) {
        if (inst->op != OP_ATOMIC_ADD || tally_copy(n, inst->array))
            continue;
        uses = uses ? uses : ir_count_uses(n->source);
        int64_t length = known_length(n->c, inst->array), size = SMALLEST_COPY;
        while (size < length)
            size *= 2;
        if (length <= 0 || size * type_size(inst->type) > room ||
            !is_at_least(n->rounds,
                         length * (is_cpu ? CPU_ROUNDS_AN_ELEMENT : ROUNDS_AN_ELEMENT)) ||
            !only_counts(n, uses, inst->array))
            continue;
        room -= size * type_size(inst->type);
        PUSH(n->c->arena, n->tallies,
             (Tally){inst->array, new_array(n->c, "tally", inst->type,
                                            is_cpu ? SPACE_PRIVATE : SPACE_LOCAL, size)});
    }
}

bool rewrite_tally(Nest *n, Rewriter *r, Inst *inst) {
    Array *copy = inst->op == OP_ATOMIC_ADD ? tally_copy(n, inst->array) : NULL;
    if (copy)
        ir_access(n->b, OP_ATOMIC_ADD, copy, mapped_all(r, inst->args, 2), 2);
    return copy;
}

static Inst *begin_each_element(Builder *b, const Inst *kernel, const Array *copy) {
    int size;
    Inst *thread = thread_in_group(b, kernel, &size);
    return begin_counting(b, thread, ir_int(b, copy->length), size);
}

void clear_tallies(Nest *n, const Inst *kernel) {
    for (int i = 0; i < n->tallies.count; i++) {
        Array *copy = n->tallies.items[i].copy;
        Inst *loop = begin_each_element(n->b, kernel, copy);
        ir_store(n->b, copy, ir_param(loop, 0), ir_const(n->b, copy->element, 0));
        ir_end(n->b, loop);
    }
    if (n->tallies.count > 0 && !n->c->target->is_cpu)
        ir_barrier(n->b, false);
}

/* Elements past the array's end stay 0, so they are skipped like any that nothing was added to. */
void flush_tallies(Nest *n, const Inst *kernel) {
    Builder *b = n->b;
    if (n->tallies.count > 0 && !n->c->target->is_cpu)
        ir_barrier(b, false);
    for (int i = 0; i < n->tallies.count; i++) {
        const Tally *tally = &n->tallies.items[i];
        Inst *loop = begin_each_element(b, kernel, tally->copy);
        Inst *total = ir_load(b, tally->copy, ir_param(loop, 0));
        Inst *branch = ir_begin_if(b, ir_binary(b, OP_NE, total, ir_const(b, total->type, 0)));
        ir_access(b, OP_ATOMIC_ADD, tally->array, (Inst *[]){ir_param(loop, 0), total}, 2);
        ir_end(b, branch);
        ir_end(b, loop);
    }
}
