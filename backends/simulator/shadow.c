/* Remembers who touched each element, to find races and reads of local memory that nothing wrote.
 */
#include "backends/simulator/run.h"

enum { PAGE_CELLS = 128 };

typedef struct Access {
    Moment when; /* Its step is NULL if there was none. */
    uint32_t epoch;
} Access;

/* Two accesses by different threads are enough: a third thread differs from at least one. */
typedef struct History {
    Access first, other;
} History;

typedef struct Cell {
    History reads, writes;
} Cell;

/* A node of a trie on the key. */
struct ShadowPage {
    uint64_t key;
    ShadowPage *children[4];
    Cell cells[PAGE_CELLS];
    Moment *copies; /* By cell, once there has been one: the copy that is under way. */
};

void shadow_begin_group(Shadow *shadow) {
    shadow_pass_barrier(shadow, true);
}

void shadow_pass_barrier(Shadow *shadow, bool orders_global_memory) {
    shadow->epochs[SPACE_LOCAL]++;
    shadow->epochs[SPACE_GLOBAL] += orders_global_memory;
}

/* By address, because two arguments may be the same memory. */
static Cell *cell_of(Run *run, const Region *region, int64_t index) {
    uint64_t size = (uint64_t)type_size(region->array->element);
    uint64_t element = (uintptr_t)region->memory / size + (uint64_t)index;
    uint64_t key = element / PAGE_CELLS | size << 56;
    Shadow *shadow = &run->shadow;
    if (!shadow->recent || shadow->recent->key != key) {
        ShadowPage **link = &shadow->pages;
        for (uint64_t path = key; *link && (*link)->key != key; path >>= 2)
            link = &(*link)->children[path & 3];
        if (!*link) {
            *link = NEW(run->arena, ShadowPage);
            (*link)->key = key;
        }
        shadow->recent = *link;
    }
    return &shadow->recent->cells[element % PAGE_CELLS];
}

static bool is_own(const Access *earlier, const Access *now) {
    return earlier->when.step && earlier->when.group == now->when.group &&
           earlier->when.thread == now->when.thread && earlier->epoch == now->epoch;
}

static bool is_concurrent(const Access *earlier, const Access *now) {
    return earlier->when.step && !is_own(earlier, now) &&
           (earlier->when.group != now->when.group || earlier->epoch == now->epoch);
}

static bool is_atomic(Op op) {
    return op == OP_ATOMIC_ADD || op == OP_ATOMIC_CAS;
}

/* A compare-and-swap is how one confirms a plain read, so those two go together. */
static bool ops_conflict(Op a, Op b, bool changes) {
    if (a == OP_LOAD || b == OP_LOAD)
        return a != OP_ATOMIC_CAS && b != OP_ATOMIC_CAS;
    if (a == OP_STORE && b == OP_STORE)
        return changes;
    return !is_atomic(a) || !is_atomic(b);
}

static const Access *find_conflict(const History *history, const Access *now, bool changes) {
    const Access *candidates[] = {&history->first, &history->other};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (is_concurrent(candidates[i], now) &&
            ops_conflict(candidates[i]->when.step->op, now->when.step->op, changes))
            return candidates[i];
    return NULL;
}

static void remember(History *history, const Access *now) {
    if (is_concurrent(&history->first, now))
        history->other = *now;
    else if (!is_own(&history->first, now))
        *history = (History){.first = *now};
    else if (!is_atomic(now->when.step->op))
        history->first = *now;
}

static bool is_own_store(const Access *write, const Access *now) {
    return is_own(write, now) && write->when.step->op == OP_STORE;
}

static void forget_other_groups(History *history, int64_t group) {
    if (history->first.when.group != group)
        *history = (History){0};
}

/* Of the cell that was looked up last. */
static Moment *copy_into(Run *run, const Cell *cell) {
    ShadowPage *page = run->shadow.recent;
    page->copies = page->copies ? page->copies : NEW_ARRAY(run->arena, Moment, PAGE_CELLS);
    return &page->copies[cell - page->cells];
}

void shadow_start_copy(Run *run, const Region *region, int64_t index, Moment copy) {
    *copy_into(run, cell_of(run, region, index)) = copy;
}

/* The write may have come as late as this. */
void shadow_end_copy(Run *run, const Region *region, int64_t index, Moment copy) {
    Cell *cell = cell_of(run, region, index);
    *copy_into(run, cell) = (Moment){0};
    remember(&cell->writes, &(Access){copy, run->shadow.epochs[region->array->space]});
}

void shadow_access(Run *run, const Region *region, int64_t index, Moment now, bool changes) {
    Space space = region->array->space;
    Access access = {now, run->shadow.epochs[space]};
    Cell *cell = cell_of(run, region, index);
    Op op = now.step->op;
    Moment copy = run->shadow.recent->copies ? *copy_into(run, cell) : (Moment){0};
    if (copy.step && copy.group == now.group && (op != OP_STORE || changes)) {
        report_unfinished_copy(run, region, index, now, copy);
        return;
    }
    if (space == SPACE_LOCAL) {
        forget_other_groups(&cell->reads, now.group);
        forget_other_groups(&cell->writes, now.group);
        if (op != OP_STORE && !cell->writes.first.when.step)
            report_uninitialised(run, region, index, now);
    }
    /* Whatever could change what a thread reads back has raced with its store already. */
    if (op == OP_LOAD &&
        (is_own_store(&cell->writes.first, &access) || is_own_store(&cell->writes.other, &access)))
        return;
    const Access *conflict = find_conflict(&cell->writes, &access, changes);
    if (!conflict && op != OP_LOAD)
        conflict = find_conflict(&cell->reads, &access, changes);
    if (conflict)
        report_race(run, region, index, now, conflict->when);
    remember(op == OP_LOAD ? &cell->reads : &cell->writes, &access);
}
