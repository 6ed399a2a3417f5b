/* Looks for a write to local memory and a read of the same element by another thread, with no
 * barrier between, in the largest group that fits the kernel's local arrays. */
#include "compiler/analysis/varying.h"
#include "compiler/rules/rules.h"

enum { LARGE_GUESS = 1024, MAX_COMPARISONS = 4 << 20 };

typedef enum { RACE_NONE, RACE_LIKELY, RACE_PROVEN } Evidence;

typedef struct Use {
    TraceEvent event;
    int thread;
} Use;

typedef LIST(Use) Uses;

typedef struct Race {
    Evidence evidence;
    const Inst *first, *second; /* In the order that they run. */
} Race;

typedef struct Search {
    const TracedGroup *group;
    const Traces *traces;
    const bool **dependents; /* By the id of a load, once they are asked for. */
    bool trusts_guess;
    Race *races; /* By array: the first with the best evidence. */
    int comparisons;
} Search;

static bool same_element(const Use *a, const Use *b) {
    return a->event.inst->array == b->event.inst->array && a->event.index.is_known &&
           b->event.index.is_known && a->event.index.bits == b->event.index.bits;
}

static bool is_store(const Use *use) {
    return ir_only_writes(use->event.inst);
}

static bool writes_it_too(const Uses *uses, const Use *load) {
    for (int i = 0; i < uses->count; i++)
        if (uses->items[i].thread == load->thread && is_store(&uses->items[i]) &&
            same_element(&uses->items[i], load))
            return true;
    return false;
}

/* It is common for every thread to read a total that only one of them goes on to use. */
static bool has_effect(Search *s, const Use *load) {
    const Function *function = s->group->function;
    const bool **depends = &s->dependents[load->event.inst->id];
    if (!*depends)
        *depends = varying_with(function, function->body, load->event.inst);
    const int *visits = s->traces->items[load->thread].visits;
    FOR_EACH_NESTED (inst, function->body) {
        s->comparisons++;
        if (visits[inst->id] && (*depends)[inst->id] && op_is(inst->op, OP_EFFECT | OP_CONSTRUCT))
            return true;
    }
    return false;
}

static Evidence weigh(const Search *s, const Uses *uses, const Use *store, const Use *load) {
    TracedInt written = store->event.index, read = load->event.index;
    if (!written.is_known || !read.is_known)
        return RACE_LIKELY;
    if (written.bits != read.bits)
        return RACE_NONE;
    if (written.is_guessed || read.is_guessed)
        return s->trusts_guess ? RACE_LIKELY : RACE_NONE;
    const Inst *inst = store->event.inst;
    bool all_write_the_same = !s->group->varying[ir_resolve(inst->args[1])->id];
    if (all_write_the_same && writes_it_too(uses, load))
        return RACE_NONE;
    return store->event.is_certain && load->event.is_certain ? RACE_PROVEN : RACE_LIKELY;
}

/* The position of a use in its thread's phase, which orders it against another thread's. */
static int rank_of(const Uses *uses, const Use *use) {
    int rank = 0;
    while (use - rank > uses->items && use[-rank - 1].thread == use->thread)
        rank++;
    return rank;
}

static void search_phase(Search *s, const Uses *uses) {
    for (const Use *store = uses->items; store < uses->items + uses->count; store++) {
        if (!is_store(store))
            continue;
        Race *race = &s->races[store->event.inst->array->id];
        for (int i = 0; race->evidence != RACE_PROVEN && i < uses->count; i++) {
            const Use *load = &uses->items[i];
            if (++s->comparisons > MAX_COMPARISONS)
                return;
            if (is_store(load) || load->thread == store->thread ||
                load->event.inst->array != store->event.inst->array)
                continue;
            Evidence evidence = weigh(s, uses, store, load);
            if (evidence <= race->evidence || !has_effect(s, load))
                continue;
            bool reads_first = rank_of(uses, load) < rank_of(uses, store);
            *race = reads_first ? (Race){evidence, load->event.inst, store->event.inst}
                                : (Race){evidence, store->event.inst, load->event.inst};
        }
    }
}

static void search(Search *s, const Traces *traces) {
    int *cursors = NEW_ARRAY(s->group->arena, int, traces->count);
    Uses uses = {0};
    s->traces = traces;
    for (int phase = 0, unfinished = 1; unfinished > 0; phase++) {
        uses.count = unfinished = 0;
        for (int t = 0; t < traces->count; t++) {
            const ThreadTrace *trace = &traces->items[t];
            for (; cursors[t] < trace->events.count; cursors[t]++) {
                TraceEvent event = trace->events.items[cursors[t]];
                if (event.phase > phase)
                    break;
                if (event.inst->array && event.inst->array->space == SPACE_LOCAL)
                    PUSH(s->group->arena, uses, (Use){event, t});
            }
            unfinished += cursors[t] < trace->events.count;
        }
        if (uses.count > 0)
            search_phase(s, &uses);
    }
}

static bool fits(const Traces *traces) {
    for (int t = 0; t < traces->count; t++)
        if (traces->items[t].overruns_local)
            return false;
    return true;
}

static void report_race(Diags *diags, Race race) {
    bool reads = ir_only_reads(race.second), is_proven = race.evidence == RACE_PROVEN;
    Diag *diag =
        report(diags, is_proven ? E_LOCAL_RACE : E_LIKELY_LOCAL_RACE, race.second->position,
               "this %s an element of %s that another thread %s, with no barrier between",
               reads       ? (is_proven ? "reads" : "may read")
               : is_proven ? "writes"
                           : "may write",
               array_label(diags->arena, race.second->array), reads ? "writes" : "reads");
    diag_relate(diags->arena, diag, reads ? "written in" : "read in", race.first->position);
}

void rule_local_races(TracedGroup group, Diags *diags) {
    static const int largest_side[] = {1, 256, 16, 4};
    int array_count = 0;
    FOR_EACH_NESTED (inst, group.function->body)
        if (ir_only_writes(inst) && inst->array->space == SPACE_LOCAL)
            array_count = MAX(array_count, inst->array->id + 1);
    Search s = {.group = &group,
                .dependents = NEW_ARRAY(group.arena, const bool *, group.function->value_count),
                .races = NEW_ARRAY(group.arena, Race, array_count)};
    for (int side = largest_side[count_thread_axes(group.function)]; array_count > 0 && side > 1;
         side /= 2) {
        /* Sizes that are passed in are most often the group's own. */
        group.guess = side;
        Traces traces = trace_group(&group, side);
        if (!fits(&traces))
            continue;
        s.trusts_guess = true;
        search(&s, &traces);
        /* Larger ones make a loop over tiles go round again. */
        group.guess = LARGE_GUESS;
        traces = trace_group(&group, side);
        s.trusts_guess = false;
        search(&s, &traces);
        break;
    }
    for (int i = 0; i < array_count; i++)
        if (s.races[i].evidence != RACE_NONE)
            report_race(diags, s.races[i]);
}
